// Runs a fork of the original, and answers the checker's requests for it. The first request brings the `job`.
// With "force": {"ids": [...], "value": 2} in a request, those expressions still run, but their result is that value.
"use strict";

const readline = require("node:readline");
const vm = require("node:vm");
const { randomStream } = require("./browser.cjs");
const { Position } = require("./chances.cjs");
const { Experiments } = require("./experiments.cjs");
const { Game, Refusal } = require("./game.cjs");
const { Source } = require("./source.cjs");
const { useParser } = require("./syntax.cjs");

const BATCH_MS = 100;
const REPLIES_A_LINE = 20;
const WORK = new vm.Script("work()");
const DIRECTIONS = ["up", "right", "down", "left"];
const FINDERS = { ...require("./move_lines.cjs"), ...require("./spawn_lines.cjs") };
const AFTER_A_CRASH =
  "Mend that line, and check again. If it does not fail in a browser, it needs more of one than the checker " +
  "imitates, so check the game with --command";

const timed = vm.createContext();
let job, random, source, game, forced, lab;

/** What a finder has found out about one behaviour. It may add members of its own. */
class Found {
  lines = [];
  doubts = [];

  /** Quotes expressions, with what the experiment showed that they do. A line keeps its first role. */
  cite(nodes, role, details) {
    for (const line of nodes.flatMap((node) => source.quote(node))) {
      const isKnown = this.lines.some((old) => !inOrder(old, line) && old.code === line.code);
      if (line.code && !isKnown) this.lines.push({ ...line, role, ...details });
    }
  }

  doubt(text) {
    this.doubts.push(text);
  }

  doubtIfNone(text, among = this.lines) {
    if (!among.length) this.doubt(text);
  }
}

function inOrder(a, b) {
  return a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column;
}

/** The lines that decide a behaviour. Its finder has its name: spawnCell for "Spawn cell". */
function find(behaviour) {
  if (!job.parser) throw new Refusal("this build of Node.js does not lend its parser", "Use one from nodejs.org");
  const found = new Found();
  const name = behaviour.toLowerCase().replace(/ (.)/, (_, letter) => letter.toUpperCase());
  FINDERS[name]((lab ??= new Experiments(source)), found);
  return { ...found, lines: found.lines.sort(inOrder), files: source.scripts.map(({ file }) => source.name(file)) };
}

/** Starts the game, unless it is running with the same `force`. Gives what the checker should know of a new one. */
function start(force) {
  if (game && forced === JSON.stringify(force)) return {};
  const compiled = source.compile(({ id }) => force?.ids.includes(id));
  game = new Game(source, compiled, job.seed, { enter() {}, leave: () => force.value }, console.error);
  forced = JSON.stringify(force);
  return { can_keep_playing: true, started_by_page: game.startedByPage, notes: game.notes };
}

function act(request, direction = DIRECTIONS.indexOf(request.direction)) {
  game.browser.draws = [];
  if (request.op === "storage") return { storage: Object.fromEntries(game.browser.stored) };
  if (request.op === "tally") return new Position(game, random, request, direction).tally(request);
  if (request.op === "exact") return { chances: new Position(game, random, request, direction).exact(request) };
  if (request.op === "reset") game.emit("restart");
  if (request.op === "move") game.emit("move", direction);
  if (request.op === "keep_playing") game.emit("keepPlaying");
  if (request.op === "load" && !game.makeTile) return { unsupported: true };
  if (request.op === "load") game.load(request.board);
  return game.state;
}

/**
 * Answers requests in turn, until a game ends. A move with an `order` goes the first of those ways that is open.
 * Replies go out a few at a time, marked `more` but for the last, so that the checker judges while the game plays on.
 */
function batch(requests) {
  const [replies, deadline] = [[], Date.now() + BATCH_MS];
  let direction;
  timed.work = () => {
    for (const request of requests) {
      const { order } = request;
      direction = order
        ? order.find((one) => order.length === 1 || game.isOpen(one))
        : DIRECTIONS.indexOf(request.direction);
      if (direction === undefined) return;
      const reply = act(request, direction);
      replies.push(Object.assign(reply, { direction }));
      if (reply.over || reply.won || reply.unsupported || Date.now() > deadline) return;
      if (replies.length === REPLIES_A_LINE) console.log(JSON.stringify({ replies: replies.splice(0), more: true }));
    }
  };
  try {
    // The limit is set here, and not only by the checker, so that the move which hangs is known.
    WORK.runInContext(timed, { timeout: Math.ceil(1000 * job.timeout) + BATCH_MS, displayErrors: false });
  } catch (error) {
    replies.push({ ...failure(error), direction });
  }
  return { replies };
}

function failure(error) {
  if (error instanceof Refusal) return { error: error.message, remedy: error.remedy };
  if (error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") {
    const remedy = "Look for an endless loop. If it is only slow, raise --timeout";
    return { error: `it gave no reply within ${job.timeout} s`, remedy };
  }
  return { error: `it threw ${source?.describe(error) ?? error}`, remedy: AFTER_A_CRASH, crashed: true };
}

function answer(request) {
  if (request.job) {
    ({ job } = request);
    useParser(job.parser);
    [random, source] = [randomStream(`positions ${job.seed}`), new Source(job.folder)];
  }
  if (request.op === "lines") return find(request.behaviour);
  const introduction = start(request.force);
  return { ...(request.op === "batch" ? batch(request.requests) : act(request)), ...introduction };
}

// A browser logs a promise that fails, and carries on.
process.on("unhandledRejection", (error) => console.error(source.describe(error)));

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  try {
    console.log(JSON.stringify(answer(JSON.parse(line))));
  } catch (error) {
    console.log(JSON.stringify(failure(error)));
  }
});
