// The selected element: its source, layout, bindings and properties.

/** @import { BoxModel, Contender, Details, Excerpt, Property, Sides } from "./types.js" */
import { call, latestOnly, Refusal } from "./api.js";
import { button, byId, coloredLine, coloredXaml, copyButton, make, toast } from "./dom.js";
import { showChanges } from "./drawer.js";
import { showSubject } from "./notes.js";
import { drawMarks } from "./stage.js";
import { choose, select, state } from "./state.js";
import { reveal } from "./tree.js";

const filter = byId("property-filter", HTMLInputElement);
const defaults = byId("defaults", HTMLInputElement);
const propertyList = byId("properties", HTMLElement);
/** @type {Details | null} */
let shown = null;
let isListStale = false;
/** @type {Set<string>} The properties whose origins are open. They stay open for the next element. */
const explained = new Set();

filter.addEventListener("input", drawProperties);
defaults.addEventListener("change", () => refreshDetails());

export const refreshDetails = latestOnly(async () => {
  const { selection } = state;
  const ref = selection.at(-1);
  try {
    const details = ref ? await call("element", { ref, defaults: defaults.checked }) : null;
    const others = await Promise.all(selection.slice(0, -1).map((other) => call("box", { ref: other })));
    if (state.selection !== selection) return;
    state.selectedBoxes = details ? [...others, details.box] : [];
    show(details);
  } catch (error) {
    if (!(error instanceof Refusal) || state.selection !== selection) return;
    if (error.code === "STALE_REF") choose([]);
    if (shown?.box.ref !== ref) toast(error.message);
  }
});

/** @param {Details | null} details */
function show(details) {
  const [before, isSame] = [shown, JSON.stringify(details) === JSON.stringify(shown)];
  shown = details;
  drawMarks();
  showSubject();
  byId("selection", HTMLElement).hidden = !details;
  byId("no-selection", HTMLElement).hidden = !!details;
  if (!details || (isSame && !isListStale)) return;
  if (before?.box.ref !== details.box.ref) reveal(details.path.map((crumb) => crumb.ref).reverse());
  const { line, path, selector, dataContext, source, sourceNote, causes, bindings } = details;
  byId("summary", HTMLElement).replaceChildren(
    make("code", "", ...coloredLine(line)),
    make("div", "crumbs", ...path.map((crumb) => button("link", crumb.label, () => select(crumb.ref)))),
    selector ? make("div", "", make("code", "", selector), " ", copyButton("Copy selector", selector)) : "",
  );
  byId("source", HTMLElement).replaceChildren(
    ...(source ? [make("div", "location", source.location), excerpt(source)] : []),
    make("div", "muted", sourceNote ?? (source ? "" : "No XAML is known to have made it.")),
  );
  byId("layout", HTMLElement).replaceChildren(boxDiagram(details.box), block(causes));
  byId("bindings", HTMLElement).replaceChildren(
    make("div", "muted", `DataContext: ${dataContext ?? "none"}`),
    block(bindings),
  );
  // A value that is being typed must not be replaced.
  isListStale = !!propertyList.querySelector("input:focus") && before?.box.ref === details.box.ref;
  if (!isListStale) drawProperties();
}

/** @param {string[]} lines */
function block(lines) {
  return make("pre", "", lines.map((line) => line.replace(/^ {2}/, "")).join("\n"));
}

/** @param {Excerpt} source */
function excerpt({ lines, firstLine, line }) {
  const indent = Math.min(...lines.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  const rows = lines.map((text, offset) => {
    const row = make("pre", firstLine + offset === line ? "current" : "", ...coloredXaml(text.slice(indent)));
    row.dataset.line = String(firstLine + offset);
    return row;
  });
  return make("div", "excerpt", ...rows);
}

/** @param {BoxModel} box */
function boxDiagram({ bounds, margin, border, padding }) {
  const number = (/** @type {number} */ value) => String(Math.round(value * 10) / 10);
  /** @param {string} name @param {Sides} sides @param {HTMLElement} inside */
  const ring = (name, sides, inside) => {
    const [left, top, right, bottom] = sides.map((side) => make("span", "", side ? number(side) : "–"));
    const element = make("div", `box ${name}`, top, left, inside, right, bottom);
    element.dataset.name = name;
    return element;
  };
  const width = Math.max(0, bounds.width - border[0] - border[2] - padding[0] - padding[2]);
  const height = Math.max(0, bounds.height - border[1] - border[3] - padding[1] - padding[3]);
  const content = make("div", "content", `${number(width)} × ${number(height)}`);
  return ring("margin", margin, ring("border", border, ring("padding", padding, content)));
}

function drawProperties() {
  const ref = shown?.box.ref ?? "";
  const focused = propertyList.querySelector("button:focus")?.textContent;
  const wanted = filter.value.toLowerCase();
  const properties = shown?.properties.filter((property) => property.name.toLowerCase().includes(wanted)) ?? [];
  propertyList.replaceChildren(...properties.flatMap((property) => propertyRow(ref, property)));
  [...propertyList.querySelectorAll("button")].find((name) => name.textContent === focused)?.focus();
}

/** @param {string} ref @param {Property} property */
function propertyRow(ref, property) {
  const why = make("div", "why");
  const showWhy = async () => {
    why.hidden = !explained.has(property.name);
    name.ariaExpanded = String(!why.hidden);
    if (why.hidden) return;
    const { contenders, notes } = await call("why", { ref, property: property.name });
    why.replaceChildren(...contenders.map(contenderRow), block(notes));
  };
  const name = button("name", property.name, () => {
    if (!explained.delete(property.name)) explained.add(property.name);
    return showWhy();
  });
  name.title = `Why ${property.name} has this value`;
  void showWhy();
  const isBound = property.binding && property.binding.kind !== "dynamicResource";
  const isBroken = property.error ?? property.binding?.error;
  const origin = make("span", isBroken ? "error" : "muted", isBound ? "bound" : property.valueSource);
  origin.title = isBroken ?? property.binding?.path ?? "";
  return [make("div", "property", name, make("div", "value", swatch(property), value(ref, property)), origin), why];
}

/** @param {Property} property */
function swatch({ value: text, typeName }) {
  // XAML puts the alpha first, and CSS last.
  const color = text?.replace(/^#(..)(.{6})$/, "#$2$1") ?? "";
  if (!/Brush|Color/.test(typeName) || !CSS.supports("color", color)) return null;
  const element = make("span", "swatch");
  element.style.background = color;
  return element;
}

/** @param {string} ref @param {Property} property */
function value(ref, property) {
  const text = property.value ?? "{x:Null}";
  if (state.access !== "mutate" || property.isReadOnly || property.isRedacted || !property.takesText) {
    const span = make("span", "", property.error ?? text);
    span.title = span.textContent ?? "";
    return span;
  }
  const input = make("input", "");
  input.value = text;
  input.ariaLabel = property.name;
  input.spellcheck = false;
  input.onkeydown = async (event) => {
    if (event.key === "Escape") input.value = text;
    if (event.key !== "Enter" || input.value === text) return;
    await call("set", { ref, property: property.name, value: input.value });
    input.closest(".property")?.querySelector("button")?.focus();
    await Promise.all([refreshDetails(), showChanges()]);
  };
  return input;
}

/** @param {Contender} contender */
function contenderRow({ outcome, owner, value: text, source }) {
  const place = source && make("details", "", make("summary", "location", source.location), excerpt(source));
  if (place) place.open = outcome === "wins";
  return make(
    "div",
    `contender ${outcome}`,
    make("span", "badge", outcome),
    owner,
    " ",
    make("code", "muted", text),
    place,
  );
}
