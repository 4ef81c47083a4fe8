// The transport of the static site: a request goes through its route's steps, each in the worker that suits it.

import { routeOf, site } from "../settings.js";
import { Analysts } from "./analysts.js";
import { PythonWorker } from "./python-worker.js";

const analysts = new Analysts();
const MOVES_WORTH_KEEPING = 100;
let library = null;
let moves = 0;

/** The Response to a request whose body is a Blob, or nothing. Analysis calls `progress(done, total)`. */
export async function send(method, address, body, signal, progress) {
  const [path, query = ""] = address.split("?");
  const route = routeOf(method, path);
  const prepared = route.steps.includes("analysis") && (await preparedAnswer(path, body));
  if (prepared) return Response.json(prepared);
  const call = { method, path, query, body, contents: body?.contents, type: body?.type ?? "", length: body?.size ?? 0 };
  // Without this a browser may clear the games to make room. Firefox asks the user, so it waits until they care.
  if (path.endsWith("/move") && ++moves === MOVES_WORTH_KEEPING) navigator.storage?.persist();
  let found;
  for (const [step, place] of route.steps.entries()) {
    signal.throwIfAborted();
    const task = { ...call, step, found };
    const answer = await (place === "analysis" ? analysts.run(task, route.long, signal, progress) : libraryWorker().run(task));
    if (answer.status) return new Response(answer.status === 204 ? null : answer.body, answer);
    ({ found } = answer);
  }
}

/** It is never cancelled. One that failed is replaced, and the new one reads the games from storage. */
function libraryWorker() {
  if (!library || library.ended) library = new PythonWorker("library");
  return library;
}

/** The examples that screens open on were worked out when the site was built, so they show before Python loads. */
async function preparedAnswer(path, body) {
  const examples = site.examples.filter((example) => example.path === path);
  if (!examples.length) return null;
  const filled = (fields) => JSON.stringify(Object.entries(fields).filter(([, value]) => value).sort());
  const asked = filled(JSON.parse(await body.text()));
  return examples.find(({ fields }) => filled(fields) === asked)?.answer;
}

/** Start Python for analysis while the user is still reading or typing. */
export const warmUp = () => analysts.warmUp();
