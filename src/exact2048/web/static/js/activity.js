// The strip at the foot of the window. It shows Python loading, and any slow analysis with a way to cancel it.

import { byId } from "./dom.js";
import { number } from "./format.js";

const PATIENCE_MILLISECONDS = 1000;
const slow = new Set();
const loading = new Map();

/** Analysis has been asked for. It has a `signal` that Cancel aborts, `progress(done, total)` and `end()`. */
export function startWork() {
  const work = { controller: new AbortController(), done: 0, total: 0 };
  const timer = setTimeout(() => {
    slow.add(work);
    draw();
  }, PATIENCE_MILLISECONDS);
  return {
    signal: work.controller.signal,
    progress(done, total) {
      Object.assign(work, { done, total });
      draw();
    },
    end() {
      clearTimeout(timer);
      if (slow.delete(work)) draw();
    },
  };
}

/** What `who` is loading, as {text, done, total}, or null when it has finished. */
export function showLoading(who, state) {
  if (state) loading.set(who, state);
  else loading.delete(who);
  draw();
}

function draw() {
  const [load] = loading.values();
  const { done, total } = load ?? [...slow].find((work) => work.total) ?? {};
  const text = load?.text ?? "Working…";
  byId("activity").hidden = !load && !slow.size;
  byId("activity-cancel").hidden = !slow.size;
  if (byId("activity-text").textContent !== text) byId("activity-text").textContent = text;
  byId("activity-count").textContent = total ? (load ? `${Math.floor((100 * done) / total)}%` : `${number(done)} of ${number(total)}`) : "";
  // A bar with no value would move all the time, and painting that slows down the work that it stands for.
  Object.assign(byId("activity-bar"), { hidden: !total, value: total ? done / total : 0 });
}

byId("activity-cancel").addEventListener("click", () => slow.forEach((work) => work.controller.abort()));
