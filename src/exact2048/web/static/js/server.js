// The transport to `exact2048 serve`.

import { Refusal } from "./refusal.js";

const UNREACHABLE = "The server does not answer. Start it again with “exact2048 serve”; every move shown is saved.";
const PATIENT_TRIES = 3;
const PROGRESS_MILLISECONDS = 1000;

/** The Response to a request whose body is a Blob, or nothing. Analysis calls `progress(done, total)`. */
export async function send(method, path, body, signal, progress) {
  const job = String(Math.random()).slice(2);
  const polling = progress && setInterval(() => askProgress(job, progress), PROGRESS_MILLISECONDS);
  try {
    for (let tries = 1; ; tries++) {
      const response = await fetch(`api/${path}`, { method, body, signal, headers: { "Exact2048-Job": job } }).catch(unreachable);
      if (response.status !== 429 || tries === PATIENT_TRIES) return response;
      await new Promise((resume) => setTimeout(resume, 1000 * response.headers.get("Retry-After")));
    }
  } finally {
    clearInterval(polling);
  }
}

/** If this fails, so does the request that it is about, which then says why. */
async function askProgress(job, progress) {
  const work = await fetch(`api/progress/${job}`).then((response) => response.json()).catch(() => null);
  if (Array.isArray(work)) progress(...work);
}

export function unreachable(error) {
  throw error.name === "AbortError" ? error : new Refusal(0, { message: UNREACHABLE });
}
