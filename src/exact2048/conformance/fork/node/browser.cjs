// Just enough of a browser for a game's scripts to load and run. What confines them is in ../runner.py.
// Its random numbers and its clock follow from a seed, so that a run repeats exactly.
"use strict";

const { createHash } = require("node:crypto");
const vm = require("node:vm");

const MOST_CALLBACKS = 1000;
const INERT = `$ jQuery ga gtag alert Audio Image fetch XMLHttpRequest WebSocket Event CustomEvent dispatchEvent history
  screen matchMedia getComputedStyle removeEventListener clearTimeout clearInterval cancelAnimationFrame`.split(/\s+/);
const NOTHING = new vm.Script("");
const INSTALL = new vm.Script(`(random, now) => {
  globalThis.window = globalThis.self = globalThis.top = globalThis.parent = globalThis;
  Math.random = random;
  Date.now = now;
  Date = new Proxy(Date, { construct: (Real, given) => (given.length ? new Real(...given) : new Real(now())) });
  return Math;
}`);

/** Anything at all: it can be called, constructed and read from, and gives itself back. */
const anything = new Proxy(function () {}, {
  get(target, key) {
    if (key === Symbol.toPrimitive) return () => "";
    if (key === Symbol.iterator) return function* () {};
    if (key === "length") return 0;
    if (key === "checked") return false; // no option of the page is ticked
    if (key === "prototype") return target.prototype;
    // Loops that empty a container end on these.
    return ["firstChild", "lastChild", "then"].includes(key) ? null : anything;
  },
  set: () => true,
  has: () => true,
  apply: () => anything,
  construct: () => anything,
});

/** An object with these members, which also puts up with any other. */
function tolerant(members) {
  return new Proxy(members, { get: (target, key) => (key in target ? target[key] : anything) });
}

/** A function that gives numbers in [0, 1). */
function randomStream(seed) {
  let [blocks, block, used] = [0, Buffer.alloc(0), 0];
  return () => {
    if (used === block.length) {
      [block, used] = [createHash("shake128", { outputLength: 1200 }).update(`${seed} ${blocks++}`).digest(), 0];
    }
    return block.readUIntLE((used += 6) - 6, 6) / 2 ** 48;
  };
}

class Browser {
  /** What Math.random has given. While `choose` is set, it is asked for each draw, by the draw's number. */
  draws = [];
  choose = null;
  cryptoCalls = 0;
  stored = new Map();
  storageWrites = 0;
  optionsRead = new Set();
  #waiting = [];
  #keepPromises;

  /** `options` has the members of the page's inputs, by their ids. `log` is given what the scripts print. */
  constructor(seed, log, { options, usesPromises }) {
    this.#keepPromises = usesPromises ? () => this.run(NOTHING) : () => {};
    const stream = randomStream(seed);
    this.random = () => {
      this.draws.push(this.choose?.(this.draws.length) ?? stream());
      return this.draws.at(-1);
    };
    this.time = Math.floor(1.4e12 + 1e11 * stream());
    const now = () => this.time++;
    const later = (callback) => (typeof callback === "function" ? this.#waiting.push(callback) : 0);
    const onLoad = (event, callback) => ["load", "DOMContentLoaded"].includes(event) && later(callback);
    const getRandomValues = (array) => {
      this.cryptoCalls++;
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength).forEach((_, n, bytes) => {
        bytes[n] = 256 * stream();
      });
      return array;
    };
    const inputs = new Map(options.map(([id, members]) => [id, tolerant({ ...members })]));
    const getElementById = (id) => (inputs.has(id) ? (this.optionsRead.add(id), inputs.get(id)) : anything);
    const querySelector = (selector) => (selector?.[0] === "#" ? getElementById(selector.slice(1)) : anything);
    // Where Node offers it, the global object is an ordinary one, whose members are read many times faster.
    this.globals = vm.createContext(vm.constants?.DONT_CONTEXTIFY ?? {}, { microtaskMode: "afterEvaluate" });
    Object.assign(this.globals, {
      ...Object.fromEntries(INERT.map((name) => [name, anything])),
      ...{ URL, URLSearchParams, TextEncoder, TextDecoder, atob, btoa, structuredClone },
      console: tolerant({ log, info: log, warn: log, error: log }),
      document: tolerant({ addEventListener: onLoad, getElementById, querySelector, cookie: "" }),
      location: tolerant({ search: "", hash: "", href: "", pathname: "/" }),
      navigator: { userAgent: "", language: "en" },
      performance: { now },
      crypto: { getRandomValues },
      localStorage: this.#storage(),
      sessionStorage: tolerant({ getItem: () => null }),
      addEventListener: onLoad,
      requestAnimationFrame: later,
      setTimeout: later,
      setInterval: () => 0,
      confirm: () => true,
    });
    this.math = this.run(INSTALL)(this.random, now);
  }

  run(script) {
    return script.runInContext(this.globals, { displayErrors: false });
  }

  /** Run what was put off with a promise, a timer or a frame. An animation that never ends is cut short. */
  settle(onError) {
    for (let done = 0; this.#keepPromises(), this.#waiting.length && done < MOST_CALLBACKS; done++) {
      try {
        this.#waiting.shift()(0);
      } catch (error) {
        if (!onError) throw error;
        onError(error);
      }
    }
    this.#waiting = [];
  }

  #storage() {
    const methods = {
      getItem: (key) => this.stored.get(String(key)) ?? null,
      setItem: (key, value) => void (this.storageWrites++, this.stored.set(String(key), String(value))),
      removeItem: (key) => void (this.storageWrites++, this.stored.delete(String(key))),
      clear: () => void (this.storageWrites++, this.stored.clear()),
    };
    return new Proxy(methods, {
      get: (_, key) => methods[key] ?? this.stored.get(key),
      set: (_, key, value) => !methods.setItem(key, value),
      deleteProperty: (_, key) => !methods.removeItem(key),
    });
  }
}

module.exports = { Browser, anything, randomStream, tolerant };
