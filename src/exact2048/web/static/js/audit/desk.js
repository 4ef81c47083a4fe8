// The case that the Audit view works on: its files, its settings and what was found. It is kept across reloads.

import { bundle, download, post, upload } from "../api.js";
import { asFile, freeName, loadCase, storeCase } from "./files.js";

const EMPTY = { files: [], settings: { pool: "players" }, claims: {}, found: null };

export class Desk {
  #case = EMPTY;
  #queue;
  #show;

  /** `show(desk)` is called whenever the case has changed. */
  constructor(show) {
    this.#show = show;
    this.kept = true;
    this.#queue = loadCase().then((kept) => kept?.found && this.#become(kept), () => {});
  }

  get files() { return this.#case.files; }
  get settings() { return this.#case.settings; }
  get found() { return this.#case.found; }

  file(name) { return this.files.find((file) => file.name === name); }

  /** What the user typed as the claim for a file. */
  claim(name) { return Object.hasOwn(this.#case.claims, name) ? this.#case.claims[name] : {}; }

  /**
   * Audit these files together with those that are there, and give the names that they have now. With `replacing`,
   * a file takes the place of an earlier one of its name. `claim` is for the last of the files.
   */
  async add(files, { replacing = false, claim = null } = {}) {
    const [names, replaced] = [[], []];
    await this.#change((now) => {
      const all = new Map(now.files.map((file) => [file.name, file]));
      const claims = new Map(Object.entries(now.claims));
      const fresh = new Set();
      for (const { name: wanted, bytes } of files) {
        const differs = all.has(wanted) && indexedDB.cmp(all.get(wanted).bytes, bytes) !== 0;
        const name = fresh.has(wanted) || (differs && !replacing) ? freeName(wanted, [...all.values()]) : wanted;
        if (differs && name === wanted) {
          replaced.push(name);
          claims.delete(name);
        }
        all.set(name, { name, bytes });
        fresh.add(name);
        names.push(name);
      }
      if (claim) claims.set(names.at(-1), claim);
      return { files: [...all.values()], claims: Object.fromEntries(claims) };
    });
    return { names, replaced };
  }

  remove(name) {
    const others = (claims) => Object.fromEntries(Object.entries(claims).filter(([file]) => file !== name));
    return this.#change(({ files, claims }) => ({ files: files.filter((file) => file.name !== name), claims: others(claims) }));
  }

  clear() { return this.#change(() => EMPTY); }

  setSettings(settings) { return this.#change(() => ({ settings })); }

  setClaim(name, claim) { return this.#change(({ claims }) => ({ claims: { ...claims, [name]: claim } })); }

  /** Save the report ("html") or the table ("csv") of the whole case, or of its `part`: { only: number } or { player }. */
  download(kind, part = {}) { return download("POST", "files/report", body(this.#case, { as: kind, ...part })); }

  /** Ask a route about one file, read as the case reads it. */
  ask(route, name, options = {}) {
    const file = asFile(this.file(name));
    const { alpha = "", encoding = "" } = this.settings;
    return post(upload(route, file, { alpha, encoding, ...options }), file);
  }

  /** Changes take turns. One that is refused or stopped leaves the case as it was. */
  #change(changes) {
    const done = this.#queue.then(async () => {
      const next = { ...this.#case, ...changes(this.#case) };
      const changed = next.files.length ? { ...next, found: await post("files/case", body(next)) } : EMPTY;
      this.kept = await storeCase(changed).then(() => true, () => false);
      this.#become(changed);
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  #become(changed) {
    this.#case = changed;
    this.#show(this);
  }
}

const body = ({ files, settings, claims }, more = {}) => bundle(files.map(asFile), { ...settings, claims, ...more });
