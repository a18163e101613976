// The outline. Only the rows in view exist as elements, so its size does not matter.

/** @import { Ref, Row, Splice } from "./types.js" */
import { byId, coloredLine, make } from "./dom.js";
import { hover } from "./stage.js";
import { select, state } from "./state.js";

const ROW_HEIGHT = 20;
const INDENT = 12;

const tree = byId("tree", HTMLElement);
const body = byId("tree-rows", HTMLElement);
/** @type {Row[]} */
let rows = [];
/** @type {number[]} The indexes of the rows that are in no collapsed one. */
let open = [];
/** @type {Set<Ref>} */
const collapsed = new Set();
/** @type {Set<Ref>} */
let matches = new Set();
/** @type {Ref | undefined} The row of the selected element, or of the nearest one around it. */
let current;

tree.addEventListener("scroll", draw);
tree.addEventListener("pointerleave", () => hover(null));
new ResizeObserver(draw).observe(tree);

/** @param {Splice} splice */
export function spliceRows({ head, rows: added, tail }) {
  rows = rows.slice(0, head).concat(added, rows.slice(rows.length - tail));
  listOpenRows();
}

/** @param {Ref[]} refs */
export function markMatches(refs) {
  matches = new Set(refs);
  draw();
}

/** Shows the first of these elements that has a row. @param {Ref[]} refs */
export function reveal(refs) {
  const index = refs.map(indexOf).find((found) => found >= 0) ?? -1;
  current = rows[index]?.[0];
  for (let above = parentOf(index); above >= 0; above = parentOf(above)) collapsed.delete(refAt(above));
  listOpenRows();
  const top = open.indexOf(index) * ROW_HEIGHT;
  if (top >= 0) tree.scrollTop = Math.min(top, Math.max(tree.scrollTop, top + ROW_HEIGHT - tree.clientHeight));
}

/** @param {Ref | undefined} ref */
function indexOf(ref) {
  return rows.findIndex((row) => row[0] === ref);
}

/** @param {number} index */
function refAt(index) {
  return rows[index]?.[0] ?? "";
}

/** @param {number} index */
function depthAt(index) {
  return rows[index]?.[1] ?? -1;
}

/** @param {number} index */
function parentOf(index) {
  let above = index - 1;
  while (above >= 0 && depthAt(above) >= depthAt(index)) above--;
  return above;
}

/** @param {number} index */
function hasChildren(index) {
  return depthAt(index + 1) > depthAt(index);
}

function listOpenRows() {
  open = [];
  let hiddenBelow = Infinity;
  rows.forEach(([ref, depth], index) => {
    if (depth > hiddenBelow) return;
    hiddenBelow = collapsed.has(ref) ? depth : Infinity;
    open.push(index);
  });
  body.style.height = `${open.length * ROW_HEIGHT}px`;
  draw();
}

/** @param {Ref} ref */
function toggle(ref) {
  if (!collapsed.delete(ref)) collapsed.add(ref);
  listOpenRows();
}

function draw() {
  const first = Math.floor(tree.scrollTop / ROW_HEIGHT);
  const inView = open.slice(first, first + Math.ceil(tree.clientHeight / ROW_HEIGHT) + 1);
  body.replaceChildren(...inView.map((index, offset) => drawRow(index, first + offset)));
  tree.setAttribute("aria-activedescendant", current ? `row-${current}` : "");
}

/** @param {number} index @param {number} position */
function drawRow(index, position) {
  const [ref = "", depth = 0, line = ""] = rows[index] ?? [];
  const twisty = make("span", "twisty");
  const row = make("div", matches.has(ref) ? "row match" : "row", twisty, ...coloredLine(line));
  row.id = `row-${ref}`;
  row.role = "treeitem";
  row.title = line;
  row.ariaLevel = String(depth + 1);
  row.ariaSelected = String(ref === current || state.selection.includes(ref));
  if (hasChildren(index)) row.ariaExpanded = String(!collapsed.has(ref));
  row.style.top = `${position * ROW_HEIGHT}px`;
  row.style.paddingLeft = `${4 + depth * INDENT}px`;
  // A row may be drawn anew between a press and its release, and would then get no click.
  row.onpointerdown = (event) => {
    event.preventDefault();
    tree.focus();
    if (event.target === twisty) toggle(ref);
    else select(ref, event.shiftKey);
  };
  row.onpointermove = () => state.hovered?.ref !== ref && hover(ref);
  return row;
}

tree.addEventListener("keydown", (event) => {
  const index = indexOf(current);
  const isOpen = hasChildren(index) && !collapsed.has(refAt(index));
  const page = Math.floor(tree.clientHeight / ROW_HEIGHT);
  const go = (/** @type {number} */ to) => rows[to] && select(refAt(to), event.shiftKey);
  const step = (/** @type {number} */ by) =>
    go(open[Math.max(0, Math.min(open.length - 1, open.indexOf(index) + by))] ?? -1);
  /** @type {Record<string, () => unknown>} */
  const actions = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    PageDown: () => step(page),
    PageUp: () => step(-page),
    Home: () => step(-Infinity),
    End: () => step(Infinity),
    ArrowLeft: () => (isOpen ? toggle(refAt(index)) : go(parentOf(index))),
    ArrowRight: () => (isOpen ? go(index + 1) : hasChildren(index) && toggle(refAt(index))),
  };
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]?.();
});
