// The library's file in the browser's storage (IndexedDB), in blocks, so that a move writes only the few that it changed.
//
// Each write gives the file a new `stamp`, and goes through only if the stamp is still the one that its writer knows.
// So a tab that is out of date cannot overwrite another's moves, and no tab has to hold a lock.

export const BLOCK_BYTES = 4096;
const EMPTY = { stamp: "", size: 0 };

export class Store {
  #database = null;

  /** The file's `bytes`, and its `stamp`. */
  load() {
    return this.#transact("readonly", (state, blocks, result) => {
      Object.assign(result, { stamp: state.stamp, bytes: new Uint8Array(state.size) });
      blocks.getAll().onsuccess = ({ target }) => {
        for (const { index, bytes } of target.result) if (index * BLOCK_BYTES < state.size) result.bytes.set(bytes, index * BLOCK_BYTES);
      };
    });
  }

  /**
   * Write `changed`, a list of {index, bytes}, all or nothing. Gives the new stamp once they are on disk, or null if
   * the file is no longer the one with `stamp`.
   */
  async save(stamp, changed, size) {
    const outcome = await this.#transact(changed.length ? "readwrite" : "readonly", (state, blocks, result, setState) => {
      result.stamp = state.stamp === stamp ? stamp : null;
      if (result.stamp === null || !changed.length) return;
      for (const block of changed) blocks.put(block);
      if (size < state.size) blocks.delete(IDBKeyRange.lowerBound(Math.ceil(size / BLOCK_BYTES)));
      result.stamp = crypto.getRandomValues(new Uint32Array(4)).join();
      setState({ stamp: result.stamp, size });
    });
    return outcome.stamp;
  }

  /** `work` is called with the stored state, and fills in the result. After a failure the database is opened anew. */
  async #transact(mode, work) {
    try {
      this.#database ??= await this.#open();
      const transaction = this.#database.transaction(["state", "blocks"], mode, { durability: "strict" });
      const [states, blocks, result] = [transaction.objectStore("state"), transaction.objectStore("blocks"), {}];
      return await new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(result);
        transaction.onabort = () => reject(transaction.error ?? new DOMException("It was aborted", "AbortError"));
        states.get(0).onsuccess = ({ target }) => {
          try {
            work(target.result ?? EMPTY, blocks, result, (state) => states.put(state, 0));
          } catch (error) {
            reject(error);
            transaction.abort();
          }
        };
      });
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  #open() {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open("exact2048-library", 1);
      request.onupgradeneeded = () => {
        request.result.createObjectStore("state");
        request.result.createObjectStore("blocks", { keyPath: "index" });
      };
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        request.result.onclose = request.result.onversionchange = () => this.#close(); // the site's data is being cleared
        resolve(request.result);
      };
    });
  }

  #close() {
    this.#database?.close();
    this.#database = null;
  }
}
