// The Lab view: experiments on spawns, merges, openings and the score identity.

import { bundle, post } from "./api.js";
import { stillBoard } from "./board.js";
import { chart } from "./chart.js";
import { byId, element, figures, note, table } from "./dom.js";
import { capital, counted, number, percent, rowsOf } from "./format.js";
import { caveat, onSubmit, present, sentences } from "./results.js";

const EXPERIMENTS = { spawn, merge, opening, identity };
const running = new Map();

export function enter() {
  for (const name of Object.keys(EXPERIMENTS)) {
    if (!byId(`${name}-result`).hasChildNodes()) run(name, Object.fromEntries(new FormData(byId(`${name}-form`))));
  }
}

function run(name, { example, ...fields }) {
  if (example) byId(`${name}-form`).elements.row.value = fields.row = example;
  show(name, async (signal) => EXPERIMENTS[name](await post(`lab/${name}`, fields, signal)));
}

/** A new run takes the place of the one before it. */
function show(name, build) {
  running.get(name)?.abort();
  running.set(name, new AbortController());
  present(byId(`${name}-result`), () => build(running.get(name).signal));
}

/** The seed of a run, with a button that puts it into that experiment's form. */
function seedOf(name, { seed }) {
  const keep = () => {
    const field = byId(`${name}-form`).elements.seed;
    field.value = seed;
    field.focus();
  };
  return element("p", { class: "note" }, `Seed ${seed}. `, element("button", { type: "button", class: "link", onclick: keep }, "Keep this seed"));
}

function spawn(result) {
  const cell = ({ row, column, count }) => [`Row ${row + 1}, column ${column + 1}`, number(count), percent(count / result.count, 2)];
  return [
    share(result, "spawn", "Share of 4s", [["4s", number(result.fours)]]),
    element("details", {},
      element("summary", {}, "Where they landed"),
      table(["Empty cell", "Spawns", "Share"], "<>>", result.cells.map(cell)),
      note(result.cells_sentence),
    ),
    seedOf("spawn", result),
  ];
}

function opening(result) {
  const counts = [["With a 4", number(result.with_a_four)], ["With two 4s", number(result.two_fours)]];
  return [share(result, "game", "Share with a 4", counts), seedOf("opening", result)];
}

function share(result, trial, title, counts) {
  const { path, expected, count } = result;
  const decimals = count > 100_000 ? 3 : 2;
  const [measured, low, high] = [result.share, ...result.band].map((value) => percent(value, decimals));
  const where = result.inside_band ? "inside" : "outside";
  const finding = `${measured} of ${counted(count, trial)} is ${where} the band of ${low} to ${high}.`;
  return [
    figures([[title, measured], ["Expected", percent(expected, 0)], ...counts]),
    path.length > 1 && chart({
      title: `${title}, as N grows`,
      description: finding,
      reveal: true,
      height: 280,
      x: { title: "N", log: true },
      y: { format: (value) => percent(value, 0), finest: 0.01 },
      layers: [
        { kind: "band", name: `${percent(result.confidence)} band`, points: path.map((point) => [point.count, point.low, point.high]) },
        { kind: "dashes", name: "Expected", tone: "muted", points: [[path[0].count, expected], [count, expected]] },
        { kind: "line", name: "Measured", tone: "accent", points: path.map((point) => [point.count, point.share]) },
      ],
    }),
    sentences(finding, result.reasons.slice(1)),
    caveat(`The band holds at any one N, so a whole path may leave it now and then. ${result.caveat}`),
  ];
}

function merge({ row, direction, with_guard: guarded, guard_deleted: deleted, without_guard: cascade, conclusion }) {
  const upright = ["up", "down"].includes(direction);
  const outcome = (title, tiles, words) => element("div", { class: "stack outcome" },
    element("h3", {}, title),
    stillBoard(upright ? tiles.map((tile) => [tile]) : [tiles], title),
    note(words),
  );
  const gain = (swipe) => `+${counted(swipe.gain, "point")}`;
  return [
    element("div", { class: upright ? "quarters upright" : "quarters" },
      outcome("Before", row, `A swipe ${direction} follows`),
      outcome("With the guard", guarded.row, `${gain(guarded)}, as in the original`),
      outcome("Guard deleted", deleted.row, `${gain(deleted)}: the original, less that one check`),
      outcome("Full cascade", cascade.row, `${gain(cascade)}: merging goes on until none is left`),
    ),
    sentences(conclusion),
  ];
}

function identity(result) {
  const step = ({ move, direction, board, sentence, total, mass, fours, identity_score: worked, score }) => {
    const title = direction ? `Move ${move}, ${direction}` : "Start";
    const sum = `T − W − 4b = ${number(total)} − ${number(mass)} − 4 × ${number(fours)} = ${number(worked)}`;
    return element("li", { class: "step" },
      stillBoard(rowsOf(board), title),
      element("div", {}, element("h3", {}, title), element("p", {}, sentence), note(`${sum}, and the merges add up to ${number(score)}.`)),
    );
  };
  return [
    element("ol", { class: "walkthrough" }, result.steps.map(step)),
    sentences(`The game was played on to its end, after ${counted(result.moves, "move")}.`, result.reasons),
    caveat(result.caveat),
    seedOf("identity", result),
  ];
}

function snapshots(result) {
  const fours = ({ name, points }) => points.length > 1 && chart({
    title: `${name}: 4s above or below the average`,
    description: `${counted(points.at(-1)[1], "spawned 4")} by the last snapshot, where the average is ${number(points.at(-1)[2], 1)}`,
    x: { title: "Move" },
    y: {},
    layers: [
      { kind: "band", name: "95% of fair games, at any one move", points: points.map(([move, , mean, low, high]) => [move, low - mean, high - mean]) },
      { kind: "line", name: "This game", points: points.map(([move, count, mean]) => [move, count - mean]) },
    ],
  });
  const outcome = result.verified ? "verified" : result.holds ? "not ruled out" : "failed";
  return [
    figures([["Result", capital(outcome)], ["Games", number(result.games)], ["Snapshots", number(result.snapshots)]]),
    sentences(result.reasons),
    result.charts.map(fours),
    caveat(result.caveat),
  ];
}

byId("snapshots-files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  if (files.length) show("snapshots", async (signal) => snapshots(await post("files/identity", bundle(files), signal)));
});

for (const name of Object.keys(EXPERIMENTS)) onSubmit(byId(`${name}-form`), (fields) => run(name, fields));
