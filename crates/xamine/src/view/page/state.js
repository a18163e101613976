// What the person has chosen, and the event that tells the panels of it.

/** @import { Access, BoxModel, Ref, Region } from "./types.js" */

export const state = {
  /** @type {Access} */
  access: "read",
  isUsing: false,
  /** @type {Ref[]} The last one has its details shown. */
  selection: [],
  /** @type {BoxModel[]} */
  selectedBoxes: [],
  /** @type {Region | null} */
  region: null,
  /** @type {BoxModel | null} */
  hovered: null,
};

/** @type {(() => void)[]} */
const selectionListeners = [];

/** @param {() => void} listener */
export function onSelection(listener) {
  selectionListeners.push(listener);
}

/** @param {Ref[]} refs @param {Region | null} region */
export function choose(refs, region = null) {
  state.selection = refs;
  state.selectedBoxes = state.selectedBoxes.filter((box) => refs.includes(box.ref));
  state.region = region;
  for (const listener of selectionListeners) listener();
}

/** @param {Ref} ref @param {boolean} adds Adds it to the selection, or takes it out. */
export function select(ref, adds = false) {
  const others = state.selection.filter((other) => other !== ref);
  if (!adds) choose([ref]);
  else choose(others.length < state.selection.length ? others : [...others, ref]);
}
