// The grades of a practice game. They are fetched beside the queue of moves, so grading never holds up a move.

import { post } from "../api.js";
import { byId, draw, replace } from "../dom.js";
import { tell } from "./status.js";

let grading = null;

export function showPractice({ graded, practice_page, revision }) {
  byId("practice").hidden = !graded;
  byId("next-mistake").hidden = !graded?.drill;
  if (!graded) return;
  replace(byId("grades"), draw(practice_page));
  const finished = graded.drill && graded.drill.solved === graded.drill.total;
  byId("next-mistake").textContent = !revision ? "Skip this one" : finished ? "Start again" : "Next mistake";
  byId("next-mistake").classList.toggle("primary", revision > 0);
}

/** Have the latest moves of the game in `session` graded. This settles once they all are, or grading has failed. */
export function grade(session) {
  return (grading ??= catchUp(session).finally(() => (grading = null)));
}

async function catchUp(session) {
  while (session.game?.graded && !session.game.graded.graded) {
    const { id, revision } = session.game;
    const unchanged = () => session.game?.id === id && session.game.revision === revision;
    try {
      const game = await post(`games/${id}/grade`, {});
      if (unchanged() && game.revision !== revision) return; // it has gone on elsewhere, which the session finds out
      if (unchanged()) session.take(game, "graded");
    } catch (error) {
      if (unchanged()) return tell(error.message, "problem");
    }
  }
}
