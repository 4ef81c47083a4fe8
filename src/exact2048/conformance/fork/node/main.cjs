// Runs a fork of the original, and answers the checker's requests for it:
//
//     node --expose-internals main.cjs '{"folder": "...", "seed": "1"}'
//
// With "force": {"ids": [...], "value": 2}, those expressions still run, but their result is that value.
"use strict";

const { Console } = require("node:console");
const readline = require("node:readline");
const { randomStream } = require("./browser.cjs");
const { Position } = require("./chances.cjs");
const { Experiments } = require("./experiments.cjs");
const { Game, Refusal } = require("./game.cjs");
const moves = require("./move_lines.cjs");
const { Source } = require("./source.cjs");
const spawns = require("./spawn_lines.cjs");
const { hasParser } = require("./syntax.cjs");

const DIRECTIONS = ["up", "right", "down", "left"];
const FINDERS = {
  Opening: spawns.openingTiles,
  "Spawn value": spawns.spawnValue,
  "Spawn cell": spawns.spawnCell,
  Directions: moves.directions,
  "Merge guard": moves.mergeGuard,
  Score: moves.score,
  "Blocked swipe": spawns.blockedSwipe,
  Win: moves.win,
  Over: moves.over,
  Size: moves.size,
  Storage: moves.storage,
  Randomness: spawns.randomness,
};
const AFTER_A_CRASH =
  "Mend that line, and check again. If it does not fail in a browser, it needs more of one than the checker " +
  "imitates, so check the game with --command";

const { folder, seed, force } = JSON.parse(process.argv[2]);
const random = randomStream(`positions ${seed}`);
let source, game, lab;

/** The lines that decide a behaviour, in the order of the files. A line keeps the first role that was found for it. */
function find(behaviour) {
  if (!hasParser) throw new Refusal("this build of Node.js does not lend its parser", "Use one from nodejs.org");
  const { lines, ...rest } = FINDERS[behaviour]((lab ??= new Experiments(source)));
  const quoted = new Map();
  for (const { node, role, isChoice = false, ran = true } of lines) {
    for (const line of source.quote(node)) {
      const key = JSON.stringify(line);
      if (line.code && !quoted.has(key)) quoted.set(key, { ...line, role, is_choice: isChoice, ran });
    }
  }
  const inOrder = (a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column;
  return {
    lines: [...quoted.values()].sort(inOrder),
    files: source.scripts.map(({ file }) => source.name(file)),
    ...rest,
  };
}

function answer(request) {
  source ??= new Source(folder);
  if (request.op === "lines") return find(request.behaviour);
  let introduction = {};
  if (!game) {
    const compiled = source.compile(({ id }) => force?.ids.includes(id));
    game = new Game(source, compiled, seed, { enter() {}, leave: () => force.value }, new Console(process.stderr));
    introduction = { can_keep_playing: true, started_by_page: game.startedByPage, notes: game.notes };
  }
  const direction = DIRECTIONS.indexOf(request.direction);
  game.browser.draws = [];
  if (request.op === "storage") return { storage: Object.fromEntries(game.browser.stored) };
  if (request.op === "tally")
    return new Position(game, random, { ...request, direction }).tally(request.count, request.evenly);
  if (request.op === "exact")
    return { chances: new Position(game, random, { ...request, direction }).exact(request.aspect) };
  if (request.op === "reset") game.emit("restart");
  if (request.op === "move") game.emit("move", direction);
  if (request.op === "keep_playing") game.emit("keepPlaying");
  if (request.op === "load") game.load(request.board);
  return { ...game.state, draws: game.browser.draws, ...introduction };
}

// A browser logs a promise that fails, and carries on.
process.on("unhandledRejection", (error) => console.error(source.describe(error)));

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  let reply;
  try {
    reply = JSON.stringify(answer(JSON.parse(line)));
  } catch (error) {
    const crash = { error: `it threw ${source?.describe(error) ?? error}`, remedy: AFTER_A_CRASH, crashed: true };
    reply = JSON.stringify(error instanceof Refusal ? { error: error.message, remedy: error.remedy } : crash);
  }
  process.stdout.write(reply + "\n");
});
