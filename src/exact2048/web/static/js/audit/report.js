// One result in full: Python's words and charts, around the replay viewer or the picture.

import { draw, element } from "../dom.js";
import { pictureView } from "../picture.js";
import { present } from "../results.js";
import { reviewFile } from "../review/view.js";
import { readPictures } from "../score.js";
import { asFile } from "./files.js";
import { replayViewer } from "./replay.js";

export function report(result, theCase) {
  const file = result.source && asFile(theCase.file(result.source));
  const page = theCase.page(result);
  return [
    later(page, ({ above }) => draw(above)),
    result.picture && [pictureView(file, result.picture), element("div", { class: "row" }, element("button", { onclick: () => correct(file) }, "Correct the reading"))],
    result.moves > 0 && result.recorded_moves !== null && result.first_bad_move === null && result.verdict !== "unreadable" &&
      element("div", { class: "row" }, element("button", { onclick: () => reviewFile(file, theCase.reading(result)) }, "Review the moves")),
    result.recorded_moves !== null && later(theCase.positions(result), (replay) => replayViewer(replay, result)),
    later(page.catch(() => null), (found) => found && draw(found.below)),
  ];
}

/** The Score view lets every cell of a picture, and its score, be typed over. */
function correct(file) {
  addEventListener("hashchange", () => readPictures([file]), { once: true });
  location.hash = "score";
}

/** A place for what `build` makes of an answer, once that has come. */
const later = (answer, build) => present(element("div", { class: "stack result" }), () => answer.then(build));
