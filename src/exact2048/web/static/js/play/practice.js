// The moves of a practice game, each judged as soon as it is made.

import { post } from "../api.js";
import { byId, element, replace } from "../dom.js";
import { capital } from "../format.js";
import { tell } from "./status.js";

const MOVES_SHOWN = 5;
const list = byId("judged");
let judging = Promise.resolve();

export function showPractice(game, opened) {
  byId("practice").hidden = !game.practice;
  if (opened) replace(list);
}

/** Judging never holds up a move. `isLatest` says whether the board still shows the result of this one. */
export function judge(before, direction, isLatest) {
  const item = element("li", {}, `Move ${before.moves + 1}, ${direction}: …`);
  replace(list, item, [...list.children].slice(0, MOVES_SHOWN - 1));
  judging = judging.then(async () => {
    if (!item.isConnected) return;
    try {
      const { grade, good, sentence } = await post("games/judge", { board: before.board, direction });
      replace(item, element("strong", { class: good ? "good" : "poor" }, `Move ${before.moves + 1}: ${capital(grade)}. `), sentence);
      if (isLatest()) tell(sentence, good ? "" : "notice");
    } catch (error) {
      replace(item, `Move ${before.moves + 1} was not judged. ${error.message}`);
    }
  });
}
