// Requests, to the server or to the static site's workers. Every failure becomes a Refusal that can be shown as it is.

import { startWork } from "./activity.js";
import { Bundle } from "./bundle.js";
import { Refusal } from "./refusal.js";
import * as server from "./server.js";
import { routeOf, site } from "./settings.js";
import * as workers from "./site/transport.js";

export { Refusal };

const transport = site ? workers : server;
const STOPPED = { message: "It was stopped.", cause: "it was stopped" };

/** The response to a request. A Blob is sent as it is, any other body as JSON. */
export async function request(method, path, body, signal) {
  if (body !== undefined && !(body instanceof Blob)) body = new Blob([JSON.stringify(body)], { type: "application/json" });
  const work = routeOf(method, path.split("?")[0]).steps.includes("analysis") ? startWork() : null;
  try {
    const response = await transport.send(method, path, body, AbortSignal.any([signal, work?.signal].filter(Boolean)), work?.progress);
    if (!response.ok) throw await refusal(response);
    return response;
  } catch (error) {
    throw work?.signal.aborted ? new Refusal(503, STOPPED) : error;
  } finally {
    work?.end();
  }
}

export const get = async (path) => (await request("GET", path)).json().catch(server.unreachable);

export const post = async (path, body, signal) => (await request("POST", path, body, signal)).json().catch(server.unreachable);

/** The path of a route that takes `file` as its body. The name is only a label for messages. */
export const upload = (route, file, options = {}) => `files/${route}?${new URLSearchParams({ ...options, name: file.name })}`;

/** One body for a route under files/, which holds many Files, and options of any JSON type. */
export const bundle = (files, options = {}) => new Bundle(files, options);

/** Save the file that a route answers with. Gives the file's name and the response's headers. */
export async function download(method, path, body, signal) {
  const response = await request(method, path, body, signal);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").match(/([^"']+)"?$/)[1]);
  save(await response.blob(), name);
  return { name, headers: response.headers };
}

/** Hand a Blob to the browser, as a download. */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // Safari reads it only once the user has agreed
}

async function refusal(response) {
  const message = `The server failed (status ${response.status}). Its terminal shows why.`;
  return new Refusal(response.status, await response.json().catch(() => ({ message })));
}
