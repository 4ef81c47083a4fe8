// Pictures of a board and a score, for the Score view and for positions in the Audit view.

import { stillBoard } from "./board.js";
import { chart } from "./chart.js";
import { element, table } from "./dom.js";
import { number, rowsOf } from "./format.js";

/** The board, or a tile set laid out largest first. */
export function preview({ board, tiles, size: [rows, columns] }, name = "") {
  if (!tiles.length) return null;
  const folded = Array.from({ length: rows }, (_, r) => Array.from({ length: columns }, (_, c) => tiles[r * columns + c] ?? 0));
  const caption = `${name}${board ? "The board" : "The tiles, largest first"}`;
  const figure = stillBoard(board ? rowsOf(board) : folded, caption);
  return element("figure", { class: "preview" }, figure, element("figcaption", { class: "note" }, caption));
}

/** The sum worked out for this board, folded away until it is wanted. */
export function derivation({ explanation }) {
  if (!explanation) return null;
  const { parts, total, mass, score_without_fours: most, steps } = explanation;
  const row = (part) => [
    part.number > 1 ? `${part.tile} × ${part.number}` : `${part.tile}`,
    ...[part.total, part.mass, part.points].map((value) => number(value)),
  ];
  const rows = [...parts.map(row), ["Sum", number(total), number(mass), number(most)]];
  return element("details", { class: "derivation" },
    element("summary", {}, "The sum, step by step"),
    element("div", { class: "stack" },
      element("ol", { class: "sentences" }, steps.map((step) => element("li", {}, step))),
      element("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": "Each tile's part" },
        table(["Tile", "To T", "To W", "T − W"], "<>>>", rows),
      ),
    ),
  );
}

/** The scores of fair games with the first claim's tiles, with a mark for each of `named`, a list of [name, claim]. */
export function luckChart(named, title = "Scores of fair games with these tiles") {
  const [[, { distribution, usual_scores: usualScores }]] = named;
  const possible = named.filter(([, claim]) => claim.score !== null && claim.verdict !== "impossible");
  if (distribution.length < 2 || named.every(([, claim]) => claim.verdict === "impossible")) return null;
  const [low, high] = usualScores;
  const marks = possible.map(([name, claim], n) => ({
    kind: "mark", points: [[claim.score]], name: `${name} ${number(claim.score)}`, tone: n ? "second" : "accent",
  }));
  const middle = distribution.filter(([score]) => low <= score && score <= high).map(([score, share]) => [score, 0, share]);
  const usual = `The middle 95% score from ${number(low)} to ${number(high)}`;
  return chart({
    title,
    description: [usual, ...marks.map((mark) => mark.name)].join(". "),
    x: { title: "Score: fewer 4s to the right" },
    layers: [
      { kind: "area", points: distribution },
      { kind: "band", points: middle, name: `Middle 95%: ${number(low)} to ${number(high)}` },
      ...marks,
    ],
  });
}
