// The Review page. A first look is shown at once, and the full review takes its place when it is ready.

import { download, get, post, upload } from "../api.js";
import { announce, byId, element, note, replace } from "../dom.js";
import { problem } from "../results.js";
import { reviewView } from "./viewer.js";

const RECENT_GAMES = 8;
const result = byId("review-result");
let asking = null;
let shown = null;

/** `game` is a saved game's number, and `kept` the key of a review that was made before. */
export function enter(link) {
  if (link.has("game")) review((options) => [`games/${encodeURIComponent(link.get("game"))}/review`, options]);
  else if (link.has("kept")) review((options) => [`reviews/${encodeURIComponent(link.get("kept"))}`, options]);
  else if (shown?.key) showAddress();
  else if (!asking) choose();
}

export const press = (event) => shown?.press(event);

/** `options` are those with which the Audit page read the file. */
export function reviewFile(file, options = {}) {
  location.hash = "#review";
  review((more) => [upload("review", file, { ...options, ...more }), file]);
}

async function choose() {
  forget();
  history.replaceState(null, "", "#review");
  const games = await get("games").catch(() => []);
  const link = (game) => element("li", {}, element("a", { href: `#review?game=${game.id}` }, game.words.title));
  const played = games.filter((game) => game.moves > 0).slice(0, RECENT_GAMES);
  replace(byId("review-games"), played.length > 0 && [element("h2", {}, "Or a saved game"), element("ul", {}, played.map(link))]);
}

function forget() {
  asking?.abort();
  asking = shown = null;
  show(null);
}

function show(content, offersChoice = !content) {
  replace(result, content).hidden = !content;
  byId("review-choice").hidden = !offersChoice;
  byId("review-intro").classList.toggle("unseen", !offersChoice);
}

/** `request(options)` gives the path and the body. */
async function review(request) {
  forget();
  const { signal } = (asking = new AbortController());
  show(note("Grading the moves."));
  try {
    for (const quick of [true, false]) {
      const found = await post(...request({ quick, page: true }), signal);
      if (signal.aborted) return;
      const save = () => download("POST", `reviews/${found.key}/report`, {});
      shown = reviewView(found, shown?.chosenMove(), { save, choose });
      show(shown.node);
      announce(result.querySelector(".answer").innerText);
      if (found.key) return showAddress();
    }
  } catch (error) {
    if (!signal.aborted) show([problem(error), shown?.node], true);
  }
}

function showAddress() {
  if (!byId("view-review").hidden) history.replaceState(null, "", `#review?kept=${shown.key}`);
}

byId("review-choose").onclick = () => byId("review-file").click();
byId("review-file").onchange = ({ target }) => {
  if (target.files.length) reviewFile(target.files[0]);
  target.value = "";
};
