// The workers for analysis. Each holds a whole Python, so a second one starts only if quick work is held up by long work.

import { PythonWorker } from "./python-worker.js";

const MOST_WORKERS = 2;
/** Starting Python takes about this long. So it is better to wait this long for a worker than to start another. */
const START_MILLISECONDS = 1500;
/** WebAssembly's memory never shrinks, so a worker that has grown past this is not kept. */
const KEPT_BYTES = 400 * 2 ** 20;

export class Analysts {
  /** Each worker, with the job that it is running or null. */
  #workers = new Map();
  #waiting = [];

  warmUp() {
    if (!this.#workers.size) this.#workers.set(new PythonWorker("analysis"), null);
  }

  /** The answer to a task. If `signal` is aborted this rejects at once, and the work is ended soon after. */
  run(task, long, signal, progress) {
    const job = { task, long, signal, progress, ...Promise.withResolvers() };
    signal.addEventListener("abort", () => this.#cancel(job));
    this.#waiting.push(job);
    this.#assign();
    return job.promise;
  }

  #assign() {
    for (const worker of this.#workers.keys()) if (worker.ended) this.#workers.delete(worker);
    const quickFirst = this.#waiting.toSorted((a, b) => a.long - b.long);
    for (const job of quickFirst) {
      const worker = this.#workerFor(job);
      if (!worker) continue;
      this.#waiting.splice(this.#waiting.indexOf(job), 1);
      this.#start(worker, job);
    }
  }

  #workerFor(job) {
    const running = [...this.#workers.values()];
    if (job.long && running.some((other) => other?.long)) return null;
    const idle = [...this.#workers.keys()].find((worker) => !this.#workers.get(worker));
    const mayAdd = running.length < MOST_WORKERS && running.every((other) => other?.overdue);
    return idle ?? (mayAdd ? new PythonWorker("analysis") : null);
  }

  async #start(worker, job) {
    this.#workers.set(worker, job);
    worker.ready.then(() => setTimeout(() => {
      if (this.#workers.get(worker) !== job) return;
      job.overdue = true;
      if (job.signal.aborted) worker.end();
      this.#assign();
    }, START_MILLISECONDS));
    try {
      const answer = await worker.run(job.task, job.progress);
      // Status 503 is a failed download, which leaves modules half imported, or a lack of memory.
      if (answer.memory > KEPT_BYTES || answer.status === 503) worker.end();
      job.resolve(answer);
    } catch (error) {
      job.reject(error);
    }
    this.#workers.set(worker, null);
    this.#assign();
  }

  /** A job that has only just begun may be about to finish, which would spare its worker. */
  #cancel(job) {
    job.reject(job.signal.reason);
    this.#waiting = this.#waiting.filter((other) => other !== job);
    for (const [worker, running] of this.#workers) if (running === job && job.overdue) worker.end();
  }
}
