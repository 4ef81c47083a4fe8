// Finds the lines that slide, merge, score, end and save a game. Each finder experiments in `lab`, and tells `found`.
// Scenarios use tiles from 16 up, which a new tile cannot be mistaken for.
"use strict";

const { UP, RIGHT, DOWN, LEFT, ancestors, move, nodesOf, runOnce } = require("./experiments.cjs");

const DIRECTIONS = [UP, RIGHT, DOWN, LEFT];
const TOO_SMALL = "The experiment needs a board of at least 3x3.";
const LARGEST_GOAL = 2 ** 20;
const LOADING = { play() {} };

function slidTo(game, rows) {
  return Boolean(game?.tilesBeyond(rows));
}

/** Reads a flag of the game, unless the board has gone wrong. */
function flag(name) {
  return (game, { slid }) => (slidTo(game, slid) ? Boolean(game.manager[name]) : null);
}

function writers(lab, scenarios, name) {
  return nodesOf(scenarios.flatMap((scenario) => lab.writes(scenario, (game) => game.manager[name])));
}

/** Whether a condition has the effect when it is forced one way or the other. */
function eitherWay(hasEffect) {
  return (node) => hasEffect([node, true]) || hasEffect([node, false]);
}

function directions(lab, found) {
  if (Math.min(lab.width, lab.height) < 3) return found.doubt(TOO_SMALL);
  const lone = lab.board((x, y) => (x === 1 && y === 1 ? 64 : 0));
  const swipes = DIRECTIONS.map((direction) => move(lone, null, direction));
  const stop = (...run) =>
    lab
      .run(...run)
      ?.rows.flat()
      .indexOf(64);
  for (const [direction, swipe] of swipes.entries()) {
    // Give an expression the value that it has in the next direction, and see whether the tile goes that way.
    const next = swipes[(direction + 1) % 4];
    const theirs = new Map(runOnce(lab.trace(next).events).map(({ node, value }) => [node, value]));
    const turn = runOnce(lab.trace(swipe).events)
      .filter(({ node, value }) => theirs.has(node) && theirs.get(node) !== value)
      .filter(({ node, value }) => value !== direction && !node.isStatement && stop(next) !== stop(swipe))
      .find(({ node }) => stop(swipe, [node, () => theirs.get(node)]) === stop(next));
    if (!turn) continue;
    const { events } = lab.trace({ ...swipe, fromLoad: true });
    const { value } = events.findLast(({ node }) => node === turn.node);
    const entry = typeof value === "object" && events.find((event) => event.value === value);
    if (entry) found.cite([entry.node], "gives a direction its meaning");
    found.cite([turn.node], "turns the direction into a movement");
  }
  found.doubtIfNone("No one expression turns a direction into a movement.");

  const three = (way) => ({ ...lab.swipe([16, 16, 16], [32, 16], way), farPair: lab.line([16, 32], way) });
  const threes = DIRECTIONS.map(three).filter((one) => slidTo(lab.run(one), one.slid));
  const mergesFarPair = (change) => threes.some((one) => slidTo(lab.run(one, change), one.farPair));
  const order = lab.conditions(threes, eitherWay(mergesFarPair));
  found.cite(order, "makes the tiles nearest the wall go first");
  found.doubtIfNone("No one condition decides which pair of three equal tiles merges.", order);
}

function mergeGuard(lab, found) {
  if (lab.width < 3) return found.doubt(TOO_SMALL);
  const gives = (scenario, ...changes) => slidTo(lab.run(scenario, ...changes), scenario.slid);
  const [pair, unequal] = [lab.swipe([16, 0, 16], [32]), lab.swipe([16, 0, 32], [16, 32])];
  const cascades = [lab.swipe([16, 16, 32], [64]), lab.swipe([32, 16, 16], [64])];
  // Visiting the tiles in the wrong order also merges twice, but that is a matter of direction.
  const three = lab.swipe([16, 16, 16], []);
  const isUnguarded = (...changes) =>
    cascades.some((one) => gives(one, ...changes)) &&
    [pair, unequal].every((one) => gives(one, ...changes)) &&
    lab.run(three, ...changes)?.rows[0][0] === lab.run(three)?.rows[0][0];
  if (isUnguarded()) {
    // The merge's own condition takes a value for equal tiles that it never takes for unequal ones.
    const [apart, others] = [lab.swipe([16, 0, 16], [16, 16]), lab.trace(unequal).events];
    const stopsMerge = ({ node, value }) =>
      !others.some((one) => one.node === node && !one.value === !value) && gives(apart, [node, !value]);
    const tests = lab.conditions([pair], () => true, stopsMerge);
    found.cite(tests, "decides whether two tiles merge, and lets a merged tile merge again");
    return found.doubtIfNone("It has no guard, and no one condition decides whether tiles merge.");
  }
  found.cite(lab.conditions(cascades, eitherWay(isUnguarded)), "keeps a merged tile from merging again");
  found.cite(lab.needed(cascades, isUnguarded), "records the merge for that guard");
  const again = { ...cascades[0], play: (game) => [cascades[0].play(game), cascades[0].play(game)] };
  const top = (...changes) => lab.run(again, ...changes)?.rows[0];
  const dealt = (...changes) => lab.run(pair, ...changes)?.tilesBeyond(pair.slid)?.length;
  const staysGuarded = (change) => String(top(change)?.slice(0, 2)) === "32,32" && dealt(change) === dealt();
  if (top()?.[0] === 64) found.cite(lab.needed([again], staysGuarded), "lifts the guard for the next move");
  const doubt = "No one condition or statement is the guard. It may follow from the order in which tiles are visited.";
  found.doubtIfNone(doubt);
}

function score(lab, found) {
  const merges = [16, 1024, 16384].map((tile) => lab.swipe([tile, tile], [2 * tile]));
  const gain = lab.run(merges[0])?.manager.score;
  const arrived = (game) => game.manager.score === gain + 1000 && slidTo(game, merges[0].slid);
  found.cite(writers(lab, [...merges, lab.swipe([0, 16], [16]), lab.swipe([16], [16])], "score"), "changes the score");
  if (gain) found.cite(lab.origin(merges[0], gain, gain + 1000, arrived), "gives the points of a merge");
  found.doubtIfNone("No trial move changed a number named `score` in the game.");
}

function win(lab, found) {
  const making = (tile) => ({ ...lab.swipe([tile / 2, tile / 2], [tile]), tile });
  const isWon = (game) => game?.manager.won;
  let goal = 4;
  while (goal <= LARGEST_GOAL && !isWon(lab.run(making(goal)))) goal *= 2;
  if (goal > LARGEST_GOAL) return found.doubt(`No merge up to ${LARGEST_GOAL} set a flag named \`won\`.`);
  const [winning, lesser] = [making(goal), making(goal / 2)];
  found.cite(writers(lab, [winning], "won"), "declares the win");
  if (goal === 4) return;
  found.cite(lab.switches([winning, lesser], flag("won")), "decides whether a merge wins");
  found.cite(lab.origin(lesser, goal, goal / 2, isWon), "names the winning tile");

  const after = ({ before, play, tile }, ...events) => ({
    tile,
    before: (game) => [before(game), play(game)],
    play: (game) => [...events.map((event) => game.emit(event)), game.emit("move", DOWN)],
  });
  const isIgnored = (game, { tile }) =>
    game?.rows[0][0] === tile ? true : game?.rows.some((row) => row[0] === tile) ? false : null;
  const [paused, resumed] = [after(winning), after(winning, "keepPlaying")];
  if (goal <= 16 || !isIgnored(lab.run(paused), paused)) return;
  found.cite(lab.switches([paused, after(lesser)], isIgnored), "ignores moves after the win");
  const choice = { ...paused, play: (game) => game.emit("keepPlaying") };
  const staysPaused = (...changes) => isIgnored(lab.run(resumed, ...changes), resumed);
  if (!staysPaused()) found.cite(lab.needed([choice], staysPaused), "lets the player keep playing");
}

/** Moves that fill the last cell of a board of large tiles: one loses, one leaves a pair, and one leaves room. */
function crowdedMoves(lab) {
  const chequered = (x, y) => [16, 32, 64, 128][2 * (y % 2) + (x % 2)];
  const lastRow = (x, y) => y === lab.height - 1;
  const backedOff = (tileAt, gaps) =>
    move(
      lab.board((x, y) => (lastRow(x, y) ? (x < gaps ? 0 : tileAt(x - gaps, y)) : tileAt(x, y))),
      lab.board((x, y) => (lastRow(x, y) && x >= lab.width - gaps ? 0 : tileAt(x, y))),
    );
  const paired = (x, y) => (x === 0 && y < 2 ? 256 : chequered(x, y));
  return [backedOff(chequered, 1), backedOff(paired, 1), backedOff(chequered, 2)];
}

function over(lab, found) {
  const [lost, ...alive] = crowdedMoves(lab);
  found.cite(writers(lab, [lost], "over"), "ends the game");
  for (const one of alive) found.cite(lab.switches([lost, one], flag("over")), "decides whether a move remains");
  found.doubtIfNone("A full board with no move did not set a flag named `over`.");
}

function size(lab, found) {
  if (!lab.startedByPage) return found.doubt("Its page was not seen to start a game.");
  for (const side of [(game) => game.rows[0].length, (game) => game.rows.length]) {
    const usual = side(lab.run(LOADING));
    const isLarger = (game) => side(game) === usual + 1;
    found.cite(lab.origin(LOADING, usual, usual + 1, isLarger), "sets the size");
  }
  found.doubtIfNone("Changing no one number gave a larger board.");
}

function storage(lab, found) {
  const merge = lab.swipe([16, 16], [32]);
  for (const key of lab.run(merge)?.browser.stored.keys() ?? []) {
    const isRenamed = (game) => game.browser.stored.has(`${key}2`);
    found.cite(lab.origin(merge, key, `${key}2`, isRenamed), "names a key");
  }
  const writes = [merge, crowdedMoves(lab)[0]].flatMap((one) => lab.writes(one, (game) => game.browser.storageWrites));
  for (const event of writes) {
    // A function of one statement only passes on what its caller decided.
    const caller = ancestors(event).find(({ node }) => node.owner !== event.node.owner);
    const { node } = event.node.owner?.body.body?.length === 1 && caller ? caller : event;
    found.cite([node], "saves or deletes");
    for (const [test] of node.guards) found.cite([test], "decides when");
  }
  found.doubtIfNone("No trial move wrote to localStorage.");
}

module.exports = { directions, mergeGuard, over, score, size, storage, win };
