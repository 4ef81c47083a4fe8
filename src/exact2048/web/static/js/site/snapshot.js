// A copy of Python's memory as it is just after starting. Restoring that takes about a third of the time of a start.
//
// It is made on this device, because it is too large to download. It only saves time, so every failure here is ignored.

export class Snapshot {
  #cache;

  /** The service worker deletes the caches whose names start like this and end with another version. */
  constructor(base, version) {
    this.#cache = `exact2048 ${base} snapshot ${version}`;
  }

  read() {
    return this.#use(async (cache) => (await cache.match("memory"))?.arrayBuffer());
  }

  write(memory) {
    return this.#use((cache) => cache.put("memory", new Response(memory)));
  }

  async #use(action) {
    try {
      return await action(await caches.open(this.#cache));
    } catch {
      return undefined;
    }
  }
}
