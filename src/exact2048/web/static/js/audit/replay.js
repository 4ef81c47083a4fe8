// An audited replay in the viewer, with marks on what the audit found.

import { element } from "../dom.js";
import { counted, number } from "../format.js";
import { Viewer } from "../viewer.js";

export function replayViewer({ size: [rows, columns], directions, direction_words: words, scores, damaged, ...packed }, result) {
  const [exponents, cells, last] = [atob(packed.exponents), atob(packed.cells), scores.length - 1];
  const remarks = [];
  const tile = (exponent) => exponent && 2 ** exponent;

  function describe(at) {
    const cell = (row, column) => tile(exponents.charCodeAt((at * rows + row) * columns + column));
    const spawn = cells.charCodeAt(at - 1);
    const moment = at ? `After move ${number(at)} of ${number(last)} (${words[directions[at - 1]]})` : "At the start";
    return {
      rows: Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => cell(row, column))),
      fresh: at > 0 && [Math.floor(spawn / columns), spawn % columns],
      caption: [`${moment}: ${counted(scores[at], "point")}. `, remarks.map(([where, text]) => where === at && element("b", {}, text))],
    };
  }

  const viewer = new Viewer(0, last, "After move", describe);

  /** `remark` is shown at position `from`. */
  function mark(kind, label, from, to, remark) {
    viewer.mark(kind, from, to);
    viewer.parts.more.append(element("button", { class: `jump ${kind}`, "data-move": from }, label));
    if (remark) remarks.push([Math.min(from, last), remark]);
  }

  const flagged = result.tests.filter((test) => test.flagged && test.stretch);
  for (const { title, stretch: [from, to] } of flagged) {
    const undone = to > last ? ` (those after move ${number(last)} were undone)` : "";
    mark("stretch", `${title}: moves ${number(from)} to ${number(to)}${undone}`, from, to);
  }
  const { move, of } = result.branch ?? {};
  if (move) mark("stretch", `Parts at move ${number(move)}`, move - 1, move - 1, `Up to here, this game is the same as ${of}.`);
  const broken = result.first_bad_move !== null || damaged;
  if (broken) mark("bad", `First bad move: ${number(result.first_bad_move ?? last + 1)}`, last, last, result.reasons[0]);
  viewer.show(!broken && flagged.length ? flagged[0].stretch[0] : last);
  return viewer.node;
}
