// SQLite works on a file in memory. This copies each change of that file to the store, before the step's answer is given.

import { Refusal } from "../refusal.js";
import { BLOCK_BYTES, loadFile, saveFile } from "./store.js";

const MAKE_ROOM = "Earlier moves are safe. Download the library at the foot of the page, and delete games that you no longer need";

export class StoredLibrary {
  #python;
  #mostBytes;
  /** The stamp of the stored file that the one in memory equals, or null if it must be loaded again. */
  #stamp = null;
  #storedSize = 0;
  #written = new Set();

  constructor(python, mostBytes) {
    this.#python = python;
    this.#mostBytes = mostBytes;
  }

  /** The result of `step`, once what it changed is stored. If another tab got there first, it runs again on that tab's games. */
  async keep(step) {
    while (true) {
      if (this.#stamp === null) await this.#load();
      const stamp = this.#stamp;
      this.#stamp = null; // whatever goes wrong from here on, the file in memory is thrown away
      const result = step();
      this.#stamp = await this.#save(stamp);
      if (this.#stamp !== null) return result;
    }
  }

  async #load() {
    const { stamp, bytes } = await loadFile().catch(refuse);
    const { files, libraryPath } = this.#python;
    this.#python.closeLibrary();
    for (const path of [libraryPath, `${libraryPath}-wal`, `${libraryPath}-shm`]) if (files.analyzePath(path).exists) files.unlink(path);
    files.writeFile(libraryPath, bytes, { canOwn: true });
    this.#watch(files.lookupPath(libraryPath).node);
    [this.#stamp, this.#storedSize] = [stamp, bytes.length];
  }

  /** Note which blocks are written to. */
  #watch(node) {
    const plain = node.stream_ops;
    this.#written.clear();
    node.stream_ops = {
      ...plain,
      write: (stream, buffer, offset, length, position, canOwn) => {
        for (let index = Math.floor(position / BLOCK_BYTES); index * BLOCK_BYTES < position + length; index++) this.#written.add(index);
        return plain.write(stream, buffer, offset, length, position, canOwn);
      },
    };
  }

  async #save(stamp) {
    const { contents, usedBytes: size } = this.#python.files.lookupPath(this.#python.libraryPath).node;
    if (size > Math.max(this.#mostBytes, this.#storedSize)) {
      throw refusal(`they have reached this page's limit of ${this.#mostBytes / 2 ** 20} MB, so this was not stored`, MAKE_ROOM);
    }
    const block = (index) => ({ index, bytes: contents.slice(index * BLOCK_BYTES, Math.min(size, (index + 1) * BLOCK_BYTES)) });
    const changed = [...this.#written].filter((index) => index * BLOCK_BYTES < size).map(block);
    this.#written.clear();
    this.#storedSize = size;
    return saveFile(stamp, changed, size).catch(refuse);
  }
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
