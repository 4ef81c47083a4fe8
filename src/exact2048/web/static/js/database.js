// The browser's storage (IndexedDB), with promises.

/** The result of a request. One that fails aborts its transaction, which then says why. */
export const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));

export class Database {
  #connection = null;

  /** `stores` has the options of each object store, by its name. */
  constructor(name, stores) {
    Object.assign(this, { name, stores });
  }

  /**
   * What `work(...stores)` gives, once all that it wrote is on disk. It is all or nothing, and `work` may wait only
   * for an `answer`. After a failure the database is opened anew.
   */
  async transact(mode, work) {
    try {
      this.#connection ??= await this.#open();
      const names = Object.keys(this.stores);
      const transaction = this.#connection.transaction(names, mode, { durability: "strict" });
      return await new Promise((resolve, reject) => {
        transaction.onabort = () => reject(transaction.error ?? new DOMException("It was aborted", "AbortError"));
        work(...names.map((name) => transaction.objectStore(name))).then((result) => (transaction.oncomplete = () => resolve(result)), (error) => {
          reject(error);
          transaction.abort();
        });
      });
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  async #open() {
    const request = indexedDB.open(this.name, 1);
    request.onupgradeneeded = () => Object.entries(this.stores).forEach((store) => request.result.createObjectStore(...store));
    await new Promise((onsuccess, reject) => Object.assign(request, { onsuccess, onerror: () => reject(request.error) }));
    request.result.onclose = request.result.onversionchange = () => this.#close(); // the site's data is being cleared
    return request.result;
  }

  #close() {
    this.#connection?.close();
    this.#connection = null;
  }
}
