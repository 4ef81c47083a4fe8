// The page's end of one worker that runs Python. worker.js is the other end.

import { showLoading } from "../activity.js";
import { Refusal } from "../refusal.js";
import { site } from "../settings.js";

const NOT_LOADED = "Python could not be loaded. Check the connection, and reload the page.";

/** The page's policy lets it start no script from a plain string. Its two workers are the exceptions. */
const policy = globalThis.trustedTypes?.createPolicy("workers", { createScriptURL: String });
export const trusted = (url) => policy?.createScriptURL(url) ?? url;

/** Tells when the first worker is ready, or has failed. */
export const firstStart = Promise.withResolvers();

export class PythonWorker {
  ended = false;
  /** Settles when Python has started. */
  ready;
  #start = Promise.withResolvers();
  #worker = new Worker(trusted(new URL("worker.js", import.meta.url)), { type: "module" });
  /** The tasks that were sent and are not answered, oldest first. The worker answers in order. */
  #pending = [];

  /** `role` is "library" or "analysis". */
  constructor(role) {
    this.ready = this.#start.promise;
    this.ready.then(firstStart.resolve);
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = () => this.end(NOT_LOADED);
    this.#worker.postMessage({ role, site, touchPoints: navigator.maxTouchPoints, base: new URL(".", location.href).href });
    showLoading(this, { text: "Loading Python…" });
  }

  run(task, progress) {
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#pending.push({ resolve, reject, progress });
    this.#worker.postMessage(task);
    return promise;
  }

  /** There are no threads to interrupt, so this is the only way to stop Python. */
  end(message = "It was stopped.") {
    this.ended = true;
    this.#worker.terminate();
    this.#start.resolve();
    showLoading(this, null);
    for (const task of this.#pending.splice(0)) task.reject(new Refusal(503, { message }));
  }

  #receive({ kind, value }) {
    if (kind === "loading") showLoading(this, value);
    if (kind === "ready") this.#start.resolve();
    // On a first visit the service worker may not have been there to see the download.
    if (kind === "installed") navigator.serviceWorker?.ready.then(({ active }) => active.postMessage({ keep: value }));
    if (kind === "progress") this.#pending[0]?.progress?.(...value);
    if (kind === "answer") this.#pending.shift()?.resolve(value);
    if (kind === "failed") this.end(value ?? NOT_LOADED);
  }
}
