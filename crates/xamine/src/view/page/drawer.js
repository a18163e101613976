// The tabs below the picture: activity, problems, notes and changes.

/** @import { Activity, Note, Problem } from "./types.js" */
import { call, latestOnly } from "./api.js";
import { button, byId, copyButton, make } from "./dom.js";
import { select, state } from "./state.js";

const ACTIVITY_KEPT = 200;
const tabs = [...document.querySelectorAll("button")].filter((element) => element.role === "tab");
const panelOf = (/** @type {HTMLElement} */ tab) => tab.getAttribute("aria-controls") ?? "";

tabs.forEach((tab, index) => {
  tab.onclick = () => showTab(panelOf(tab));
  tab.onkeydown = (event) => {
    const next = tabs.at((index + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0)) % tabs.length);
    if (!next || next === tab) return;
    next.click();
    next.focus();
  };
});

/** @param {string} name */
export function showTab(name) {
  for (const tab of tabs) {
    const isShown = panelOf(tab) === name;
    tab.ariaSelected = String(isShown);
    tab.tabIndex = isShown ? 0 : -1;
    byId(panelOf(tab), HTMLElement).hidden = !isShown;
  }
  if (name === "activity") byId(name, HTMLElement).lastElementChild?.scrollIntoView();
}

/** @param {Activity[]} entries */
export function addActivity(entries) {
  const panel = byId("activity", HTMLElement);
  const isAtEnd = panel.scrollTop + panel.clientHeight >= panel.scrollHeight - 4;
  for (const { unixMillis, actor, command, lines, failed } of entries) {
    const time = make("time", "", new Date(unixMillis).toLocaleTimeString([], { hour12: false }));
    const text = make("div", "", make("code", failed ? "error" : "", command), make("pre", "muted", lines.join("\n")));
    panel.append(make("div", "entry", time, make("span", "badge", actor === "person" ? "you" : "agent"), text));
  }
  while (panel.children.length > ACTIVITY_KEPT) panel.firstElementChild?.remove();
  if (isAtEnd) panel.scrollTop = panel.scrollHeight;
}

/** @param {Problem[]} problems */
export function showProblems(problems) {
  const rows = problems.map(({ severity, rule, ref, label, message, source, count }) => {
    const element = ref ? button("link", label, () => select(ref)) : label;
    const facts = make("span", "muted", ` ${source ?? ""}${count > 1 ? ` ×${count}` : ""}`);
    return make(
      "div",
      "entry",
      make("code", severity, rule),
      make("div", "", element, facts, make("pre", "", message)),
    );
  });
  fill("problems", "problem-count", rows);
}

/** @param {Note[]} notes */
export function showNotes(notes) {
  const rows = notes.map(({ number, text, elements, region, isRead }) => {
    const subject = (region ? "A region with " : "") + elements.map((element) => element.brief).join(", ");
    const body = make("div", "", text, make("pre", "muted", subject));
    return make(
      "div",
      "entry",
      make("span", "muted", String(number)),
      body,
      make("span", "badge", isRead ? "read" : "waiting"),
    );
  });
  fill("notes", "note-count", rows.reverse());
}

export const refreshChanges = latestOnly(async () => {
  const { changes, diff } = await call("changes", null);
  const rows = changes.map(({ id, lines }) => {
    const undo = state.access === "mutate" ? button("link", "Undo", () => call("reset", { change: id })) : null;
    return make("div", "entry", make("div", "", make("pre", "", lines.join("\n"))), undo);
  });
  fill("changes", "change-count", rows);
  if (!diff) return;
  const kindOf = (/** @type {string} */ line) =>
    /^\+(?!\+\+)/.test(line) ? "added" : /^-(?!--)/.test(line) ? "removed" : "muted";
  const lines = diff.split("\n").map((line) => make("pre", kindOf(line), line));
  byId("changes", HTMLElement).append(make("div", "entry", make("div", "", ...lines), copyButton("Copy patch", diff)));
});

export function showChanges() {
  showTab("changes");
  return refreshChanges();
}

/** @param {string} panel @param {string} counter @param {HTMLElement[]} rows */
function fill(panel, counter, rows) {
  byId(panel, HTMLElement).replaceChildren(...rows);
  byId(counter, HTMLElement).textContent = rows.length > 0 ? String(rows.length) : "";
}
