// Requests to the server. Every failure becomes a Refusal whose message can be shown as it is.

export class Refusal extends Error {
  constructor(status, details) {
    super(details.message);
    this.status = status;
    this.details = details;
  }
}

const UNREACHABLE = "The server does not answer. Start it again with “exact2048 serve”; every move shown is saved.";
const PATIENT_TRIES = 3;

/** The response to a request. A Blob is sent as it is, any other body as JSON. */
export async function request(method, path, body, signal) {
  const json = body !== undefined && !(body instanceof Blob);
  const options = json ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  for (let tries = 1; ; tries++) {
    const response = await fetch(`/api/${path}`, { method, signal, ...options }).catch(unreachable);
    if (response.ok) return response;
    if (response.status !== 429 || tries === PATIENT_TRIES) throw await refusal(response);
    await new Promise((resume) => setTimeout(resume, 1000 * response.headers.get("Retry-After")));
  }
}

export const get = async (path) => (await request("GET", path)).json().catch(unreachable);

export const post = async (path, body, signal) => (await request("POST", path, body, signal)).json().catch(unreachable);

/** The path of a route that takes `file` as its body. The name is only a label for messages. */
export const upload = (route, file, options = {}) => `files/${route}?${new URLSearchParams({ ...options, name: file.name })}`;

/** One body for a route under files/, which holds many Files, and options of any JSON type. */
export function bundle(files, options = {}) {
  const listed = files.map((file) => ({ name: file.name.toWellFormed(), size: file.size }));
  return new Blob([JSON.stringify({ ...options, files: listed }), "\n", ...files], { type: "application/x-exact2048-files" });
}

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

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Refusal(0, { message: UNREACHABLE });
}

async function refusal(response) {
  const message = `The server failed (status ${response.status}). Its terminal shows why.`;
  return new Refusal(response.status, await response.json().catch(() => ({ message })));
}
