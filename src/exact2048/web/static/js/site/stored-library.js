// SQLite works on a file in memory. This copies each change of that file to the store, before the step's answer is given.

import { Refusal } from "../refusal.js";
import { LIBRARY_PATH, pyodide, worker } from "./python.js";
import { BLOCK_BYTES, loadFile, saveFile } from "./store.js";

const MAKE_ROOM = "Earlier moves are safe. Download the library at the foot of the page, and delete games that you no longer need";

/** The stamp of the stored file that the one in memory equals, or null if it must be loaded again. */
let stamp = null;
let storedSize = 0;
const written = new Set();

/** The result of `step`, once what it changed is stored. If another tab got there first, it runs again on that tab's games. */
export async function stored(step, mostBytes) {
  while (true) {
    const before = stamp ?? (await load());
    stamp = null; // whatever goes wrong from here on, the file in memory is thrown away
    const result = step();
    stamp = await save(before, mostBytes);
    if (stamp !== null) return result;
  }
}

/** Gives the stamp of the file that it has put in memory. */
async function load() {
  const [file, { FS }] = [await loadFile().catch(refuse), pyodide];
  worker.close_library();
  for (const path of [LIBRARY_PATH, `${LIBRARY_PATH}-wal`, `${LIBRARY_PATH}-shm`]) if (FS.analyzePath(path).exists) FS.unlink(path);
  FS.writeFile(LIBRARY_PATH, file.bytes, { canOwn: true });
  watch(FS.lookupPath(LIBRARY_PATH).node);
  storedSize = file.bytes.length;
  return file.stamp;
}

/** Note which blocks are written to. */
function watch(node) {
  const plain = node.stream_ops;
  written.clear();
  function write(stream, buffer, offset, length, position, canOwn) {
    for (let index = Math.floor(position / BLOCK_BYTES); index * BLOCK_BYTES < position + length; index++) written.add(index);
    return plain.write(stream, buffer, offset, length, position, canOwn);
  }
  node.stream_ops = { ...plain, write };
}

async function save(before, mostBytes) {
  const { contents, usedBytes: size } = pyodide.FS.lookupPath(LIBRARY_PATH).node;
  if (size > Math.max(mostBytes, storedSize)) {
    throw refusal(`they have reached this page's limit of ${mostBytes / 2 ** 20} MB, so this was not stored`, MAKE_ROOM);
  }
  const block = (index) => ({ index, bytes: contents.slice(index * BLOCK_BYTES, Math.min(size, (index + 1) * BLOCK_BYTES)) });
  const changed = [...written].filter((index) => index * BLOCK_BYTES < size).map(block);
  written.clear();
  storedSize = size;
  return saveFile(before, changed, size).catch(refuse);
}

function refuse(error) {
  if (error.name === "QuotaExceededError") {
    throw refusal("this browser's storage is full, so this was not stored", "Earlier moves are safe. Free some space on this device, and try again");
  }
  const remedy = "Allow this site to keep data (it is often listed with cookies), and reload. Score, Rules and Audit work without it";
  throw refusal(`this browser refuses to store them (${error.name})`, remedy);
}

function refusal(cause, remedy) {
  return new Refusal(503, { message: `Saved games: ${cause}. ${remedy}.`, place: "Saved games", cause, remedy });
}
