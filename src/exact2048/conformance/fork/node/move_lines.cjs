// Finds the lines that slide, merge, score, end and save a game. Each finder gives `lines`, and `doubts` about what it
// could not find. Scenarios use tiles from 16 up, which a new tile cannot be mistaken for.
"use strict";

const {
  UP,
  RIGHT,
  DOWN,
  LEFT,
  ancestors,
  cite,
  forcedTo,
  innermost,
  move,
  nodesOf,
  runOnce,
} = require("./experiments.cjs");

const DIRECTIONS = [UP, RIGHT, DOWN, LEFT];
const TOO_SMALL = { lines: [], doubts: ["The experiment needs a board of at least 3x3."] };
const LARGEST_GOAL = 2 ** 20;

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

/** The conditions of these scenarios that, forced one way or the other, have the effect. */
function conditions(lab, scenarios, hasEffect) {
  const nodes = nodesOf(scenarios.flatMap((scenario) => lab.trace(scenario).events)).filter((node) => node.isCondition);
  return innermost(
    nodes.filter((node) => [true, false].some((truth) => hasEffect(new Map([[node, forcedTo(truth)]])))),
  );
}

function directions(lab) {
  if (Math.min(lab.width, lab.height) < 3) return TOO_SMALL;
  const lone = lab.board((x, y) => (x === 1 && y === 1 ? 64 : 0));
  const swipes = DIRECTIONS.map((direction) => move(lone, null, direction));
  const stop = (game) => game?.rows.flat().indexOf(64);
  const traces = swipes.map((scenario) => lab.trace(scenario));
  const stops = traces.map(({ game }) => stop(game));
  const [lines, doubts] = [[], []];
  for (const direction of DIRECTIONS) {
    // Give an expression the value that it has in the next direction, and see whether the tile goes that way.
    const next = (direction + 1) % 4;
    const theirs = new Map(runOnce(traces[next].events).map(({ node, value }) => [node, value]));
    const turn = runOnce(traces[direction].events).find(({ node, value }) => {
      if (stops[next] === stops[direction] || !theirs.has(node) || value === direction || node.isStatement)
        return false;
      return (
        theirs.get(node) !== value &&
        stop(lab.run(swipes[direction], new Map([[node, () => theirs.get(node)]]))) === stops[next]
      );
    });
    if (!turn) continue;
    const { events } = lab.trace({ ...swipes[direction], fromLoad: true });
    const { value } = events.findLast(({ node }) => node === turn.node);
    const entry = typeof value === "object" && events.find((event) => event.value === value);
    if (entry) lines.push(...cite([entry.node], "gives a direction its meaning"));
    lines.push(...cite([turn.node], "turns the direction into a movement"));
  }
  if (!lines.length) doubts.push("No one expression turns a direction into a movement.");

  const threes = DIRECTIONS.map((direction) => [
    lab.swipe([16, 16, 16], [32, 16], direction),
    lab.line([16, 32], direction),
  ]).filter(([scenario]) => slidTo(lab.run(scenario), scenario.slid));
  const order = conditions(
    lab,
    threes.map(([scenario]) => scenario),
    (changes) => threes.some(([scenario, farPair]) => slidTo(lab.run(scenario, changes), farPair)),
  );
  if (!order.length) doubts.push("No one condition decides which pair of three equal tiles merges.");
  return { lines: [...lines, ...cite(order, "makes the tiles nearest the wall go first")], doubts };
}

function mergeGuard(lab) {
  if (lab.width < 3) return TOO_SMALL;
  const gives = (scenario, changes) => slidTo(lab.run(scenario, changes), scenario.slid);
  const [pair, unequal] = [lab.swipe([16, 0, 16], [32]), lab.swipe([16, 0, 32], [16, 32])];
  const cascades = [lab.swipe([16, 16, 32], [64]), lab.swipe([32, 16, 16], [64])];
  // Visiting the tiles in the wrong order also merges twice, but that is a matter of direction.
  const three = (changes) => lab.run(lab.swipe([16, 16, 16], []), changes)?.rows[0][0];
  const isUnguarded = (changes) =>
    cascades.some((one) => gives(one, changes)) &&
    gives(pair, changes) &&
    gives(unequal, changes) &&
    three(changes) === three();
  if (isUnguarded()) {
    // The merge's own condition takes a value for equal tiles that it never takes for unequal ones.
    const [equal, other] = [pair, unequal].map((one) => lab.trace(one).events.filter(({ node }) => node.isCondition));
    const telling = equal.filter(({ node, value }) => !other.some((one) => one.node === node && !one.value === !value));
    const apart = lab.swipe([16, 0, 16], [16, 16]);
    const stops = telling.filter(({ node, value }) => gives(apart, new Map([[node, forcedTo(!value)]])));
    const tests = innermost(nodesOf(stops));
    const lines = cite(tests, "decides whether two tiles merge, and lets a merged tile merge again");
    return {
      lines,
      doubts: lines.length ? [] : ["It has no guard, and no one condition decides whether tiles merge."],
    };
  }
  const again = { ...cascades[0], play: (game) => [cascades[0].play(game), cascades[0].play(game)] };
  const top = (changes) => lab.run(again, changes)?.rows[0];
  const dealt = (changes) => lab.run(pair, changes)?.tilesBeyond(pair.slid)?.length;
  const staysGuarded = (changes) => String(top(changes)?.slice(0, 2)) === "32,32" && dealt(changes) === dealt();
  const lines = [
    ...cite(conditions(lab, cascades, isUnguarded), "keeps a merged tile from merging again"),
    ...cite(
      cascades.flatMap((scenario) => lab.needed(scenario, isUnguarded)),
      "records the merge for that guard",
    ),
    ...cite(top()?.[0] === 64 ? lab.needed(again, staysGuarded) : [], "lifts the guard for the next move"),
  ];
  const doubt = "No one condition or statement is the guard. It may follow from the order in which tiles are visited.";
  return { lines, doubts: lines.length ? [] : [doubt] };
}

function score(lab) {
  const merges = [16, 1024, 16384].map((tile) => lab.swipe([tile, tile], [2 * tile]));
  const gain = lab.run(merges[0])?.manager.score;
  const arrived = (game) => game.manager.score === gain + 1000 && slidTo(game, merges[0].slid);
  const lines = [
    ...cite(writers(lab, [...merges, lab.swipe([0, 16], [16]), lab.swipe([16], [16])], "score"), "changes the score"),
    ...cite(gain ? lab.origin(merges[0], gain, gain + 1000, arrived) : [], "gives the points of a merge"),
  ];
  return { lines, doubts: lines.length ? [] : ["No trial move changed a number named `score` in the game."] };
}

function win(lab) {
  const making = (tile) => lab.swipe([tile / 2, tile / 2], [tile]);
  let goal = 4;
  while (goal <= LARGEST_GOAL && !lab.run(making(goal))?.manager.won) goal *= 2;
  if (goal > LARGEST_GOAL) return { lines: [], doubts: [`No merge up to ${LARGEST_GOAL} set a flag named \`won\`.`] };
  const [winning, lesser] = [making(goal), making(goal / 2)];
  const lines = cite(writers(lab, [winning], "won"), "declares the win");
  if (goal > 4) {
    lines.push(...cite(lab.switches([winning, lesser], flag("won")), "decides whether a merge wins"));
    lines.push(
      ...cite(
        lab.origin(lesser, goal, goal / 2, (game) => game.manager.won),
        "names the winning tile",
      ),
    );
  }
  const after = ({ before, play }, ...events) => ({
    before: (game) => [before(game), play(game)],
    play: (game) => [...events.map((event) => game.emit(event)), game.emit("move", DOWN)],
  });
  const isIgnored = (tile) => (game) =>
    game?.rows[0][0] === tile ? true : game?.rows.some((row) => row[0] === tile) ? false : null;
  if (goal > 16 && isIgnored(goal)(lab.run(after(winning)))) {
    const scenarios = [
      { ...after(winning), tile: goal },
      { ...after(lesser), tile: goal / 2 },
    ];
    const tests = lab.switches(scenarios, (game, { tile }) => isIgnored(tile)(game));
    lines.push(...cite(tests, "ignores moves after the win"));
    const choice = { ...after(winning), play: (game) => game.emit("keepPlaying") };
    const staysPaused = (changes) => isIgnored(goal)(lab.run(after(winning, "keepPlaying"), changes));
    lines.push(...cite(staysPaused() ? [] : lab.needed(choice, staysPaused), "lets the player keep playing"));
  }
  return { lines, doubts: [] };
}

/** Moves that fill the last cell of a board of large tiles: one loses, one leaves a pair, and one leaves room. */
function crowdedMoves(lab) {
  const chequered = (x, y) =>
    [
      [16, 32],
      [64, 128],
    ][y % 2][x % 2];
  const lastRow = (x, y) => y === lab.height - 1;
  const backedOff = (tileAt, gaps) =>
    move(
      lab.board((x, y) => (lastRow(x, y) ? (x < gaps ? 0 : tileAt(x - gaps, y)) : tileAt(x, y))),
      lab.board((x, y) => (lastRow(x, y) && x >= lab.width - gaps ? 0 : tileAt(x, y))),
    );
  const paired = (x, y) => (x === 0 && y < 2 ? 256 : chequered(x, y));
  return [backedOff(chequered, 1), backedOff(paired, 1), backedOff(chequered, 2)];
}

function over(lab) {
  const [lost, withPair, withRoom] = crowdedMoves(lab);
  const [byPair, byRoom] = [withPair, withRoom].map((alive) => lab.switches([lost, alive], flag("over")));
  const lines = [
    ...cite(writers(lab, [lost], "over"), "ends the game"),
    ...cite(byPair, "decides whether a move remains"),
    ...cite(byRoom, "decides whether a move remains"),
  ];
  return { lines, doubts: lines.length ? [] : ["A full board with no move did not set a flag named `over`."] };
}

function size(lab) {
  if (!lab.startedByPage) return { lines: [], doubts: ["Its page was not seen to start a game."] };
  const scenario = { play() {} };
  const lines = cite(
    [
      ...lab.origin(scenario, lab.width, lab.width + 1, (game) => game.rows[0].length === lab.width + 1),
      ...lab.origin(scenario, lab.height, lab.height + 1, (game) => game.rows.length === lab.height + 1),
    ],
    "sets the size",
  );
  return { lines, doubts: lines.length ? [] : ["Changing no one number gave a larger board."] };
}

function storage(lab) {
  const merge = lab.swipe([16, 16], [32]);
  const lines = [];
  for (const key of lab.run(merge)?.browser.stored.keys() ?? []) {
    const nodes = lab.origin(merge, key, `${key}2`, (game) => game.browser.stored.has(`${key}2`));
    lines.push(...cite(nodes, "names a key"));
  }
  for (const event of [merge, crowdedMoves(lab)[0]].flatMap((one) =>
    lab.writes(one, (game) => game.browser.storageWrites),
  )) {
    // A function of one statement only passes on what its caller decided.
    const caller = ancestors(event).find(({ node }) => node.owner !== event.node.owner);
    const { node } = event.node.owner?.body.body?.length === 1 && caller ? caller : event;
    lines.push(
      ...cite([node], "saves or deletes"),
      ...cite(
        node.guards.map(([test]) => test),
        "decides when",
      ),
    );
  }
  return { lines, doubts: lines.length ? [] : ["No trial move wrote to localStorage."] };
}

module.exports = { directions, mergeGuard, over, score, size, storage, win };
