// A Web Worker of the static site. The first message gives its role; each later one is a step of a route, for Python.

import { Bundle } from "../bundle.js";
import { asPixels } from "../picture-pixels.js";
import { Refusal } from "../refusal.js";
import { pyodide, startPython, step } from "./python.js";
import { stored } from "./stored-library.js";

const tell = (kind, value, transfer) => postMessage({ kind, value }, transfer);
let isLibrary, limits;
let queue = null;

onmessage = ({ data }) => {
  queue = queue ? queue.then(() => limits && answer(data)) : start(data);
};

async function start({ role, site, touchPoints, base }) {
  // Pyodide must know an iPad, to keep clear of a crash. It tells one from a Mac by this, which only pages have.
  navigator.maxTouchPoints = touchPoints;
  try {
    await startPython(site, base, tell);
    if (role === "analysis") await warmUp().catch(console.warn);
    [isLibrary, limits] = [role === "library", site.limits];
    tell("loading", null);
    tell("ready");
  } catch (error) {
    console.error(error);
    tell("failed");
  }
}

/** Nearly all analysis needs these. If they cannot be loaded now, the first step that needs them says so. */
const warmUp = async () => pyodide.runPython("import numpy, exact2048.forensics");

async function answer({ body, contents, found, ...call }) {
  try {
    const bytes = await read(call, body, contents);
    const run = () => step(call, bytes, found);
    const result = isLibrary ? await stored(run, limits.library) : run();
    tell("answer", result, [(result.body ?? result.found).buffer]);
  } catch (error) {
    if (error instanceof Refusal) return tell("answer", { status: error.status, body: JSON.stringify(error.details) });
    console.error(error);
    tell("failed", `exact2048 failed (${String(error.message).trim().split("\n").at(-1)}). Your saved games are safe. Try again.`);
  }
}

/** A body past the limit is not read: Python refuses it by its length. */
async function read(call, body, contents) {
  if (!body || call.length > limits.upload) return new Uint8Array();
  try {
    if (!isLibrary && call.path.startsWith("files/")) body = await withPixels(body, contents);
    return new Uint8Array(await body.arrayBuffer());
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    throw new Refusal(422, { message: "A file cannot be read. It may have been moved or changed: choose it again." });
  }
}

/** Python has no decoder of pictures here, so the browser decodes them. One that it cannot decode goes on as it is. */
async function withPixels(body, contents) {
  const decoded = (file) => asPixels(file).catch(() => file);
  if (!contents) return decoded(body);
  const files = [];
  let size = 0;
  for (const file of contents.files) {
    files.push(new File([await decoded(file)], file.name));
    if ((size += files.at(-1).size) > limits.pixels) {
      const cause = `their pixels take more than this page's limit of ${limits.pixels / 2 ** 20} MB`;
      throw new Refusal(413, { message: `pictures: ${cause}. Give fewer at a time, or use the installed program.` });
    }
  }
  return new Bundle(files, contents.options);
}
