// Starts the page, and passes the server's updates to its panels.

/** @import { Status, Update } from "./types.js" */
import { call, Refusal, signIn } from "./api.js";
import { refreshDetails } from "./details.js";
import { byId, toast } from "./dom.js";
import { addActivity, refreshChanges, showNotes, showProblems, showTab } from "./drawer.js";
import "./input.js";
import { noteBox, showSubject } from "./notes.js";
import { searchBox } from "./search.js";
import { drawMarks, showWindows, stage } from "./stage.js";
import { choose, onSelection, state } from "./state.js";
import { reveal, spliceRows } from "./tree.js";

const RETRY_MS = 2000;
const THEME_KEY = "xamine-theme";
const inspectButton = byId("mode-inspect", HTMLButtonElement);
const useButton = byId("mode-use", HTMLButtonElement);
const theme = byId("theme", HTMLSelectElement);

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});

theme.value = localStorage.getItem(THEME_KEY) ?? "system";
document.documentElement.dataset.theme = theme.value;
theme.onchange = () => {
  document.documentElement.dataset.theme = theme.value;
  localStorage.setItem(THEME_KEY, theme.value);
};

inspectButton.onclick = () => setUsing(false);
useButton.onclick = () => setUsing(true);

onSelection(() => {
  reveal(state.selection.slice(-1));
  drawMarks();
  showSubject();
  if (state.region) noteBox.focus();
  void refreshDetails();
});

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLElement && event.target.matches("input, textarea, select");
  /** @type {Record<string, () => void>} */
  const shortcuts = {
    "/": () => searchBox.focus(),
    n: () => noteBox.focus(),
    i: () => inspectButton.click(),
    u: () => useButton.click(),
    Escape: () => (state.isUsing ? setUsing(false) : choose([])),
  };
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !shortcuts[event.key]) return;
  event.preventDefault();
  shortcuts[event.key]?.();
});

// A new link for the same server changes only the part after #, which loads nothing.
addEventListener("hashchange", () => location.reload());

/** @param {boolean} isUsing */
function setUsing(isUsing) {
  state.isUsing = isUsing;
  state.hovered = null;
  inspectButton.ariaPressed = String(!isUsing);
  useButton.ariaPressed = String(isUsing);
  document.body.classList.toggle("using", isUsing);
  choose(isUsing ? [] : state.selection);
  if (isUsing) stage.focus();
}

/** @param {string} label @param {string[]} trouble */
function showState(label, trouble) {
  byId("state", HTMLElement).textContent = label;
  byId("state", HTMLElement).classList.toggle("live", trouble.length === 0);
  document.body.classList.toggle("live", trouble.length === 0);
  byId("trouble", HTMLElement).textContent = trouble.join("\n");
  byId("trouble", HTMLElement).hidden = trouble.length === 0;
}

/** @param {Status} status */
function showStatus({ session, framework, access, trouble, outlineTrouble }) {
  state.access = access;
  document.title = `${session} · Xamine`;
  byId("session", HTMLElement).textContent = session;
  byId("framework", HTMLElement).textContent = framework;
  byId("access", HTMLElement).textContent = `${access} access`;
  byId("access", HTMLElement).hidden = false;
  useButton.disabled = access === "read";
  // What stops the pictures stops the outline too, so it is said once.
  const reasons = trouble.length === 0 && outlineTrouble ? [`The outline is not current: ${outlineTrouble}`] : trouble;
  showState(reasons.length === 0 ? "Live" : "Not live", reasons);
}

/** @param {Update} update */
function apply({ status, windows, outline, problems, activity, notes }) {
  if (status) showStatus(status);
  if (windows) showWindows(windows);
  if (outline) spliceRows(outline);
  if (problems) showProblems(problems);
  if (notes) showNotes(notes);
  addActivity(activity);
  if ((windows || outline || activity.length > 0) && state.selection.length > 0) void refreshDetails();
  if (status?.trouble.length === 0 || activity.some((entry) => entry.changesApp)) void refreshChanges();
}

/** A hidden page asks for nothing, so the server stops reading the app. */
async function follow() {
  let after = 0;
  let hiding = new AbortController();
  document.addEventListener("visibilitychange", () => hiding.abort());
  for (;;) {
    while (document.hidden)
      await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
    hiding = new AbortController();
    let update;
    try {
      update = await call("updates", { after }, hiding.signal);
    } catch (error) {
      if (hiding.signal.aborted) continue;
      showState("Disconnected", [
        error instanceof Refusal ? error.message : "The view's server has ended, or cannot be reached.",
      ]);
      if (error instanceof Refusal) return;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
      after = 0;
      byId("activity", HTMLElement).replaceChildren();
      continue;
    }
    after = update.version;
    try {
      apply(update);
    } catch (error) {
      // The next update may be fine, and the server is not at fault.
      reportError(error);
    }
  }
}

showTab("activity");
showSubject();
await signIn();
await follow();
