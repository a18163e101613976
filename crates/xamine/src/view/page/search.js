// Finds elements by a selector. Enter goes from match to match.

/** @import { Ref } from "./types.js" */
import { call } from "./api.js";
import { byId } from "./dom.js";
import { select } from "./state.js";
import { markMatches } from "./tree.js";

export const searchBox = byId("search", HTMLInputElement);
const count = byId("search-count", HTMLElement);
const note = byId("search-note", HTMLElement);
/** @type {{ refs: Ref[], total: number, position: number } | null} */
let found = null;

searchBox.addEventListener("input", () => {
  found = null;
  count.textContent = "";
  note.hidden = true;
  markMatches([]);
});

searchBox.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter" || !searchBox.value.trim()) return;
  if (found?.total)
    found.position = (found.position + found.refs.length + (event.shiftKey ? -1 : 1)) % found.refs.length;
  else await search(searchBox.value);
  const ref = found?.refs[found.position];
  if (!found || !ref) return;
  count.textContent = `${found.position + 1} of ${found.total}`;
  select(ref);
});

/** @param {string} selector */
async function search(selector) {
  try {
    const { refs, total, suggestion } = await call("find", { selector });
    found = { refs, total, position: 0 };
    markMatches(refs);
    if (total === 0) tell(suggestion ? `Nothing matches. Did you mean ${suggestion}?` : "Nothing matches.");
    else if (total > refs.length) tell(`Only the first ${refs.length} matches are marked.`);
  } catch (error) {
    tell(error instanceof Error ? error.message : String(error));
  }
}

/** @param {string} message */
function tell(message) {
  note.textContent = message;
  note.hidden = false;
}
