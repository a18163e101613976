// The form that sends the agent a note about what is picked.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { showTab } from "./drawer.js";
import { choose, state } from "./state.js";

export const noteBox = byId("note-text", HTMLInputElement);
const sendButton = byId("note-send", HTMLButtonElement);

export function showSubject() {
  const { region, selectedBoxes, selection, isUsing } = state;
  const size = region && `Region ${Math.round(region.bounds.width)} × ${Math.round(region.bounds.height)}`;
  const nothing = isUsing ? "Shift+Esc leaves the picture" : "Nothing picked";
  byId("note-subject", HTMLElement).textContent = size ?? (selectedBoxes.map((box) => box.label).join(", ") || nothing);
  sendButton.disabled = !region && selection.length === 0;
}

byId("note-form", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  sendButton.disabled = true;
  await call("note", { text: noteBox.value, refs: state.selection, region: state.region }).finally(showSubject);
  noteBox.value = "";
  if (state.region) choose([]);
  showTab("notes");
});
