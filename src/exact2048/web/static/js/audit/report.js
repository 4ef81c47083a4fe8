// One result in full: a replay, a position, a picture or a table's row.

import { stillBoard } from "../board.js";
import { chart } from "../chart.js";
import { luckChart, preview } from "../claims.js";
import { element, figures, note, replace, table } from "../dom.js";
import { chance, counted, number, rowsOf } from "../format.js";
import { pictureView } from "../picture.js";
import { caveat, problem, sentences } from "../results.js";
import { readPictures } from "../score.js";
import { asFile } from "./files.js";
import { replayViewer } from "./replay.js";

export function headline(result) {
  const who = result.row !== null && Object.values(result.notes).find((text) => text.trim())?.slice(0, 40);
  const points = result.score !== null && result.verdict !== "illegal" && counted(result.score, "point");
  return [result.row === null ? result.format : who, points].filter(Boolean).join(" · ");
}

export function report(result, desk, reviewNow) {
  const { claim, picture, source } = result;
  const options = result.game ? { game: result.game } : {};
  const file = source && asFile(desk.file(source));
  const charts = source && (result.moves > 0 || claim)
    && later(desk.ask("audit", source, options), ({ audits: [found] }) => chartsOf(found));
  return [
    sentences(result.reasons),
    figures(numbers(result)),
    picture && [pictureView(file, picture), element("div", { class: "row" }, element("button", { onclick: () => correct(file) }, "Correct the reading"))],
    claim && !picture && preview(claim),
    result.bad_move.length > 0 && element("div", { class: "bad-move" }, result.bad_move.map(step)),
    result.has_moves && later(desk.ask("replay", source, options), (replay) => replayViewer(replay, result, file, reviewNow)),
    progress(result),
    charts,
    Object.keys(result.notes).length > 0 && note(`${result.row === null ? "The file" : "The row"} also says: ${remarks(result.notes)}`),
    caveat(result.caveat),
  ];
}

/** The Score view lets every cell of a picture, and its score, be typed over. */
function correct(file) {
  addEventListener("hashchange", () => readPictures([file]), { once: true });
  location.hash = "score";
}

/** A place for what `build` makes of an answer, once that has come. */
function later(answer, build) {
  const holder = element("div", { class: "stack result", "aria-busy": "true" });
  answer.then(build).catch(problem).then((content) => (replace(holder, content).ariaBusy = false));
  return holder;
}

function numbers(result) {
  const { score, moves, fours, undos, p_value: pValue, claimed_score: claimed } = result;
  if (result.verdict === "illegal") {
    return [["First bad move", number(result.first_bad_move)], ["Moves in the file", number(result.recorded_moves)], ["Score before the bad move", number(score)]];
  }
  return [
    ["Score", number(score)],
    ["Claimed", claimed === score ? null : number(claimed)],
    ["Moves", number(moves)],
    ["Spawned 4s", number(fours)],
    ["Undos", undos ? number(undos) : null],
    ["p-value", chance(pValue)],
  ];
}

/** One board in the drawing of a bad move, with the cells at fault marked. */
function step({ caption, board, marked }) {
  const frame = stillBoard(rowsOf(board), caption);
  for (const [row, column] of marked) frame.querySelectorAll("[role=row]")[row].children[column].classList.add("at-fault");
  return element("figure", {}, frame, element("figcaption", { class: "note" }, caption));
}

function progress({ milestones, times }) {
  const timed = milestones.some(({ time }) => time);
  const row = ({ tile, move, score, time }) => [`${tile}`, number(move), number(score), ...(timed ? [time] : [])];
  const headings = ["First tile of", "Move", "Score", ...(timed ? ["Time"] : [])];
  return (times || milestones.length > 0) && element("div", { class: "halves progress" },
    milestones.length > 0 && table(headings, "<>>>", milestones.map(row)),
    times && sentences(times.sentences),
  );
}

const chartsOf = ({ claim, fours_series: series, tests }) => [
  claim && luckChart([["Score", claim]]),
  series.length > 1 && foursChart(series),
  evidence(tests),
];

function foursChart(series) {
  const [last, fours, expected] = series.at(-1);
  return chart({
    title: "Spawned 4s, above or below the expected number",
    description: `${counted(fours, "four")} in ${counted(last, "move")}, where ${number(expected, 1)} are expected`,
    x: { title: "Move" },
    y: {},
    layers: [
      { kind: "band", name: "95% of fair games, at any one move", points: series.map(([move, , mean, low, high]) => [move, low - mean, high - mean]) },
      { kind: "line", name: "This game", points: series.map(([move, count, mean]) => [move, count - mean]) },
    ],
  });
}

function evidence(tests) {
  const charted = tests.filter((test) => test.series.length > 1);
  return charted.length > 0 && element("div", { class: "stack evidence" },
    element("h3", {}, "Evidence against fair spawns"),
    note("Evidence of 500 means that at most 1 fair game in 500 looks this suspicious. A test flags the game if its evidence ever reaches the dashed line."),
    element("div", { class: "thirds" }, charted.map(fairnessTest)),
  );
}

function fairnessTest(test) {
  const bar = Math.log10(test.threshold);
  const outcome = test.flagged ? "flagged" : "not flagged";
  const stretch = test.flagged && test.stretch && { kind: "span", points: test.stretch.map((move) => [move]), tone: "accent" };
  return chart({
    title: `${test.title}: ${outcome}`,
    description: `The evidence peaks at ${powerOfTen(test.log10_evidence)}; a game is flagged at ${number(test.threshold)}`,
    height: 170,
    x: { title: "Move" },
    y: { format: powerOfTen, range: [Math.min(-2, ...test.series.map(([, power]) => power)), 1.1 * Math.max(bar, test.log10_evidence)] },
    layers: [
      stretch,
      { kind: "dashes", tone: "muted", points: [[0, bar], [test.series.at(-1)[0], bar]] },
      { kind: "line", points: test.series, tone: test.flagged ? "accent" : "" },
    ].filter(Boolean),
  });
}

const powerOfTen = (power) => (power > 4 ? `1e${Math.round(power)}` : number(10 ** power, Math.max(0, -Math.round(power))));

const remarks = (notes) => Object.entries(notes).map(([name, text]) => `${name}: ${text}`).join(" · ");
