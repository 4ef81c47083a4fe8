// Loads a fork's scripts as its page would, catches the game that they start, and plays it.
"use strict";

const vm = require("node:vm");
const { Browser, anything, tolerant } = require("./browser.cjs");
const { HOOKS } = require("./syntax.cjs");

const SET_HOOKS = new vm.Script(`let ${HOOKS}; (hooks) => { ${HOOKS} = hooks; }`);
const GLOBALS = new vm.Script(`[
  typeof GameManager === "function" ? GameManager : null,
  typeof Tile === "function" ? Tile : null,
  LocalStorageManager,
]`);
// A game may ignore input while its tiles are still sliding.
const PAUSE_MS = 500;
// prettier-ignore
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const USE_COMMAND = "Check it with --command: `exact2048 check --template javascript` prints an adapter to start from";

/** The fork has not the shape that we can run. That is no fault of its game. */
class Refusal extends Error {
  constructor(cause, remedy = USE_COMMAND) {
    super(cause);
    this.remedy = remedy;
  }
}

function standIn(members) {
  return function () {
    return tolerant(members);
  };
}

/** Makes tiles like the game's own, with its class or as plain objects. Null if that would take a guess. */
function tileMaker(cells, Tile) {
  const x = cells.findIndex((column) => column.some(Boolean));
  const y = cells[x]?.findIndex(Boolean);
  const model = cells[x]?.[y];
  const Class = model && model.constructor.name !== "Object" ? model.constructor : Tile;
  if (Class) return (x, y, value) => new Class({ x, y }, value);
  const { value, x: ownX = x, y: ownY = y, id, ...rest } = model ?? {};
  const isPlain = Object.values(rest).every((member) => member === null || typeof member === "boolean");
  return value && isPlain && ownX === x && ownY === y ? (x, y, value) => ({ ...model, x, y, value }) : null;
}

class Game {
  notes = [];
  startedByPage = true;
  #listeners = {};
  #Input = standIn({ on: (event, listener) => (this.#listeners[event] ??= []).push(listener) });
  #Display = standIn({});
  #Class = null;
  #crash = null;

  /** `compiled` comes from `source.compile`, and `hooks` has the `enter` and `leave` that it calls. */
  constructor(source, compiled, seed, hooks, log) {
    const browser = (this.browser = new Browser(seed, log, source));
    const Storage = standIn({ getGameState: () => null, getBestScore: () => 0, get: () => 0 });
    const standIns = { KeyboardInputManager: this.#Input, HTMLActuator: this.#Display, LocalStorageManager: Storage };
    Object.assign(browser.globals, standIns);
    browser.run(SET_HOOKS)({ ...hooks, constructs: (Class) => this.#intercept(Class) });
    this.notes.push(...source.notes);
    this.#runScripts(source, compiled);
    if (this.#crash) throw this.#crash;

    const [GameManager, Tile, OwnStorage] = browser.run(GLOBALS);
    if (!this.manager && GameManager) {
      this.startedByPage = false;
      this.notes.push("Could not determine the size that its page deals, so it was started with 4.");
      this.#start(GameManager, [4, this.#Input, this.#Display, OwnStorage]);
      browser.settle();
    }
    if (!this.manager) {
      log(this.notes.join("\n"));
      throw new Refusal(
        `none of its ${source.scripts.length} scripts starts a game as the original's do, with a GameManager`,
        `Give the folder that holds index.html. Or is it a rewrite? ${USE_COMMAND}`,
      );
    }
    if (browser.optionsRead.size) {
      const names = [...browser.optionsRead].map((id) => `#${id}`).join(", ");
      this.notes.push(`The game reads these options of its page, which were left as index.html sets them: ${names}.`);
    }
    const cells = this.manager.grid?.cells;
    if (!Array.isArray(cells?.[0]) || cells.flat().some((tile) => tile && tile.value === undefined)) {
      throw new Refusal("its game keeps no tiles with a value in grid.cells, as the original does");
    }
    this.makeTile = tileMaker(cells, Tile);
  }

  /** Do what the player's input would. In the original, `keepPlaying` is a flag by now, and only its listener works. */
  emit(event, ...data) {
    this.browser.time += PAUSE_MS;
    if (this.#listeners[event]) this.#listeners[event].forEach((listener) => listener(...data));
    else if (typeof this.manager[event] === "function") this.manager[event](...data);
    else if (event === "keepPlaying") this.manager.keepPlaying = true;
    else throw new Refusal(`its game has no ${event}, as the original's has`);
    this.browser.settle();
  }

  load(rows, score = 0) {
    const { manager } = this;
    if (!this.makeTile) throw new Refusal("its tiles hold more than a value and a place, so no position can be set up");
    rows.forEach((row, y) => {
      row.forEach((value, x) => (manager.grid.cells[x][y] = value ? this.makeTile(x, y, value) : null));
    });
    for (const [key, value] of Object.entries({ score, over: false, won: false, keepPlaying: false })) {
      if (typeof manager[key] === typeof value) manager[key] = value;
    }
  }

  get rows() {
    const columns = this.manager.grid.cells;
    const rows = [];
    for (let y = 0; y < columns[0].length; y++) rows.push(columns.map((column) => column[y]?.value ?? 0));
    return rows;
  }

  get state() {
    const { score, over, won } = this.manager;
    const flag = (value) => (value === undefined ? null : Boolean(value));
    return { board: this.rows, score, over: flag(over), won: flag(won), random_draws: this.browser.draws };
  }

  /** Whether a tile has a gap or its equal on that side. This only picks moves, which the checker then judges. */
  isOpen(direction) {
    const [{ cells }, [dx, dy]] = [this.manager.grid, STEPS[direction]];
    const isInside = (x, y) => x >= 0 && y >= 0 && x < cells.length && y < cells[0].length;
    const gives = (x, y, { value }) => isInside(x, y) && (cells[x][y]?.value || value) === value;
    return cells.some((column, x) => column.some((tile, y) => tile?.value && gives(x + dx, y + dy, tile)));
  }

  /** The tiles that the board has beyond `rows`. Null if it differs from `rows` in any other way. */
  tilesBeyond(rows) {
    const [found, columns] = [[], this.manager.grid.cells];
    if (columns.length !== rows[0].length || columns[0].length !== rows.length) return null;
    for (let y = 0; y < rows.length; y++) {
      for (let x = 0; x < columns.length; x++) {
        const value = columns[x]?.[y]?.value ?? 0;
        if (value !== rows[y][x] && rows[y][x]) return null;
        if (value !== rows[y][x]) found.push({ x, y, value });
      }
    }
    return found;
  }

  #runScripts(source, compiled) {
    const exported = new Map();
    const run = (script) => {
      if (!script) return anything; // a package or a style sheet
      if (compiled.get(script) instanceof Error) throw compiled.get(script);
      if (!script.isModule) return this.browser.run(compiled.get(script));
      if (!exported.has(script)) {
        exported.set(script, {}); // modules that import one another see nothing yet
        const imported = (name) => run(script.imports.get(name));
        exported.set(script, this.browser.run(compiled.get(script))(imported));
      }
      return exported.get(script);
    };
    for (const script of source.loaded) {
      try {
        run(script);
      } catch (error) {
        const cause = `did not load to its end in the checker's imitation of a browser: ${source.describe(error)}`;
        this.notes.push(`${source.name(script.file)} ${cause}.`);
      }
    }
    this.browser.globals.setTimeout(this.browser.globals.onload);
    this.browser.settle((error) => this.notes.push(`The page's start-up code failed: ${source.describe(error)}.`));
  }

  /** The game is known by its name, or else by being given a size and then two classes. */
  #intercept(Class) {
    if (typeof Class !== "function" || (this.#Class && Class !== this.#Class)) return Class;
    const construct = (_, given) => {
      const hasShape = typeof given[0] === "number" && given.filter((one) => typeof one === "function").length >= 2;
      return hasShape || Class.name === "GameManager" ? this.#start(Class, given) : new Class(...given);
    };
    return new Proxy(Class, { construct });
  }

  /** The page decides the size, the storage and any further arguments. Input and display are ours. */
  #start(Class, given) {
    const ours = [this.#Input, this.#Display];
    this.#listeners = {};
    this.#Class = Class;
    try {
      return (this.manager = new Class(...given.map((one) => (typeof one === "function" && ours.shift()) || one)));
    } catch (error) {
      throw (this.#crash = error);
    }
  }
}

module.exports = { Game, Refusal };
