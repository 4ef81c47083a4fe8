// Plays a short scenario on a fresh page, watching every expression or changing a few, and sees what follows.
//
// A scenario is `{ before, play, fromLoad }`. `before(game)` sets the game up, and `play(game)` is watched, as is
// the loading of the page if `fromLoad` is set. Runs repeat exactly, so whatever differs is due to the change.
// A change is a pair: a node, and SKIP, a truth to force on it, or a function of its value and of how often it has run.
"use strict";

const { Game } = require("./game.cjs");

const SKIP = Symbol("skip");
const MOST_STEPS = 400_000;
const MOST_OCCURRENCES = 16;
const [UP, RIGHT, DOWN, LEFT] = [0, 1, 2, 3];

class Experiments {
  #traces = new WeakMap();

  constructor(source) {
    this.source = source;
    this.compiled = source.compile(() => true);
    const { game, error } = this.trace({ play() {} });
    if (!game) throw error;
    [this.height, this.width, this.startedByPage] = [game.rows.length, game.rows[0].length, game.startedByPage];
  }

  /**
   * Gives the game, or null if it threw or never ended. An expression still runs before its result is replaced, so it
   * uses up its draws. Where each condition is forced to what it would be anyway, the scenario's trace will do.
   */
  run(scenario, ...changes) {
    const isIdle = ([node, truth]) =>
      typeof truth === "boolean" &&
      !this.trace(scenario).events.some((one) => one.node === node && !one.value === truth);
    return (changes.every(isIdle) ? this.trace(scenario) : this.#play(scenario, changes)).game;
  }

  /** The unchanged `game`, and an event for each expression that ran, in the order in which they ended. */
  trace(scenario) {
    if (!this.#traces.has(scenario)) this.#traces.set(scenario, this.#play(scenario, [], []));
    return this.#traces.get(scenario);
  }

  /** The events at which what `watch` sees changes. */
  writes(scenario, watch) {
    const { game, events, first } = this.#play(scenario, [], [], watch);
    return game ? events.filter((event, n) => event.seen !== (n ? events[n - 1].seen : first)) : [];
  }

  /** The events, earliest first, that carry a value to its effect: give one of them another value, and it arrives. */
  *carriers(scenario, [isCandidate, replace], hasArrived, events = this.trace(scenario).events) {
    const arrives = (node, applies) => {
      const game = this.run(scenario, [node, (value, n) => (applies(value, n) ? replace(value) : value)]);
      return game && hasArrived(game);
    };
    const triesLeft = new Map();
    for (const event of events.filter(({ node, value }) => !node.isStatement && isCandidate(value))) {
      const left = triesLeft.get(event.node) ?? (arrives(event.node, isCandidate) ? MOST_OCCURRENCES : 0);
      triesLeft.set(event.node, left - 1);
      if (left > 0 && arrives(event.node, (_, n) => n === event.occurrence)) yield event;
    }
  }

  /** Where a constant comes from: the first expression whose value, replaced by `other`, has the effect. */
  origin(scenario, constant, other, hasArrived) {
    const [first] = this.carriers({ ...scenario, fromLoad: true }, swap(constant, other), hasArrived);
    return first ? [first.node] : [];
  }

  /** The conditions that ran in these scenarios and that have an effect. Of `a && b` and its `b`, only the `b`. */
  conditions(scenarios, hasEffect, isCandidate = () => true) {
    const events = scenarios.flatMap((scenario) => this.trace(scenario).events);
    const nodes = nodesOf(events.filter((event) => event.node.isCondition && isCandidate(event))).filter(hasEffect);
    return nodes.filter((node) => !nodes.some((other) => other.parent === node));
  }

  /**
   * The conditions that switch something on and off: forced one way it happens in every scenario, and forced the other
   * way in none. `happened(game, scenario)` is true, false, or null if anything else went wrong.
   */
  switches(scenarios, happened, isCandidate) {
    const isSwitch = (node) => {
      const outcome = (scenario, truth) => {
        const game = this.run(scenario, [node, truth]);
        return game && happened(game, scenario);
      };
      const whenTrue = outcome(scenarios[0], true);
      if (whenTrue === null) return false;
      return scenarios.every((one, n) => outcome(one, false) === !whenTrue && (!n || outcome(one, true) === whenTrue));
    };
    return this.conditions(scenarios, isSwitch, isCandidate);
  }

  /** The statements without which something goes wrong, and not those that merely call them. */
  needed(scenarios, goesWrong) {
    const traces = scenarios.map((scenario) => this.trace(scenario).events.filter(({ node }) => node.isStatement));
    const found = new Set(nodesOf(traces.flat()).filter((node) => goesWrong([node, SKIP])));
    return traces.flatMap((events) => {
      const needed = events.filter(({ node }) => found.has(node));
      const callers = new Set(nodesOf(needed.flatMap(ancestors)));
      return nodesOf(needed).filter((node) => !callers.has(node));
    });
  }

  /** A board with one line of tiles, listed from the wall that `direction` leads to. */
  line(tiles, direction = LEFT) {
    const [isUpright, isReversed] = [direction === UP || direction === DOWN, direction === RIGHT || direction === DOWN];
    return this.board((x, y) => {
      const [along, across, length] = isUpright ? [y, x, this.height] : [x, y, this.width];
      return across ? 0 : (tiles[isReversed ? length - 1 - along : along] ?? 0);
    });
  }

  board(tileAt) {
    return Array.from({ length: this.height }, (_, y) => Array.from({ length: this.width }, (_, x) => tileAt(x, y)));
  }

  /** A scenario: swipe the line `tiles`, which the original would turn into the line `slid`. */
  swipe(tiles, slid, direction = LEFT) {
    return move(this.line(tiles, direction), this.line(slid, direction), direction);
  }

  #play({ before, play, fromLoad, seed = 0 }, changes, events, watch) {
    const { expressions } = this.source;
    const [counts, changed] = [new Map(), new Array(expressions.length)];
    for (const [node, change] of changes) changed[node.id] = typeof change === "boolean" ? forcedTo(change) : change;
    let [isOn, steps, open, game, first] = [fromLoad, 0, null, null, undefined];
    const enter = (id) => {
      if (++steps > MOST_STEPS) throw new RangeError("The scenario did not end");
      if (isOn && events) open = { node: expressions[id], parent: open };
      return isOn && changed[id] === SKIP;
    };
    const leave = (id, value) => {
      if (!isOn || !(events || changed[id])) return value;
      const node = expressions[id];
      const occurrence = counts.get(node) ?? 0;
      counts.set(node, occurrence + 1);
      if (!events) return changed[id] === SKIP ? undefined : changed[id](value, occurrence);
      while (open && open.node !== node) open = open.parent; // an exception may have passed some by
      events.push(Object.assign(open ?? { node }, { value, occurrence, seen: look() }));
      open = open?.parent;
      return value;
    };
    const look = () => {
      isOn = false; // a getter of the game's may run
      try {
        return game && watch?.(game);
      } catch {
        return undefined; // the game is half rebuilt
      } finally {
        isOn = true;
      }
    };
    try {
      game = new Game(this.source, this.compiled, seed, { enter, leave }, () => {});
      isOn = false;
      before?.(game);
      first = look();
      play(game);
      isOn = false;
      return { game: game.rows && game, events, first };
    } catch (error) {
      return { game: null, events, error };
    }
  }
}

/** A scenario: one swipe from `rows`, which the original would turn into `slid`. */
function move(rows, slid, direction = LEFT, score = 0) {
  return { rows, slid, before: (game) => game.load(rows, score), play: (game) => game.emit("move", direction) };
}

function forcedTo(truth) {
  return (value) => (Boolean(value) === truth ? value : truth);
}

/** For `carriers`: which values to replace, and by what. */
function swap(constant, other) {
  return [(value) => value === constant, () => other];
}

/** The expressions that were still being worked out when this one ran, innermost first. */
function ancestors(event) {
  const found = [];
  for (let outer = event.parent; outer; outer = outer.parent) found.push(outer);
  return found;
}

function calls(event) {
  return [event, ...ancestors(event)].map(({ node }) => node).filter(({ type }) => type === "CallExpression");
}

function nodesOf(events) {
  return [...new Set(events.map(({ node }) => node))];
}

function runOnce(events) {
  const repeated = new Set(nodesOf(events.filter(({ occurrence }) => occurrence)));
  return events.filter(({ node }) => !repeated.has(node));
}

module.exports = { Experiments, SKIP, UP, RIGHT, DOWN, LEFT, ancestors, calls, move, nodesOf, runOnce, swap };
