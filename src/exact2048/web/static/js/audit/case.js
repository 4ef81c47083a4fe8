// The case that the Audit view works on: its files, its settings and what was found. Every tab shares the stored one.

import { bundle, download, post, upload } from "../api.js";
import { asFile, freeName, loadCase, storeCase } from "./files.js";

const EMPTY = { files: [], settings: { pool: "players" }, claims: {}, tables: {}, found: null, revision: 0 };

export class Case {
  #state = EMPTY;
  #queue = Promise.resolve();
  #tabs = new BroadcastChannel("exact2048-audit");
  #show;

  /** `show()` is called whenever the case has changed. */
  constructor(show) {
    this.#show = show;
    this.kept = true;
    this.#tabs.onmessage = () => this.#inTurn(async () => this.#become(await this.#latest()));
  }

  get files() { return this.#state.files; }
  get settings() { return this.#state.settings; }
  get found() { return this.#state.found; }

  file(name) { return this.files.find((file) => file.name === name); }

  /** What the user typed as the claim for a file. */
  claim(name) { return Object.hasOwn(this.#state.claims, name) ? this.#state.claims[name] : {}; }

  /** Show the stored case. One that an earlier version found is audited again. */
  async load() {
    const stored = await this.#inTurn(() => this.#latest());
    if (stored.found) await (stored.found.answer ? this.#inTurn(() => this.#become(stored)) : this.#change(() => ({})));
  }

  /**
   * Audit these files together with those that are there, and give the names that they have now. Another file of the
   * same name is kept, unless these are `newer` forms of it. `claim` is for the last of the files.
   */
  async add(files, { newer = false, claim = null, settings = {} } = {}) {
    let names;
    await this.#change((now) => {
      const all = new Map(now.files.map((file) => [file.name, file]));
      names = [];
      for (const { name: wanted, bytes } of files) {
        const isOther = (name) => names.includes(name) || (all.has(name) && !newer && indexedDB.cmp(all.get(name).bytes, bytes) !== 0);
        const name = freeName(wanted, isOther);
        all.set(name, { name, bytes });
        names.push(name);
      }
      const claims = claim ? { ...now.claims, [names.at(-1)]: claim } : now.claims;
      return { files: [...all.values()], claims, settings: { ...now.settings, ...settings } };
    });
    return names;
  }

  remove(name) {
    const others = (byFile) => Object.fromEntries(Object.entries(byFile).filter(([file]) => file !== name));
    return this.#change(({ files, claims, tables }) =>
      ({ files: files.filter((file) => file.name !== name), claims: others(claims), tables: others(tables) }));
  }

  clear() { return this.#change(() => EMPTY); }

  setSettings(fields) { return this.#change(({ settings }) => ({ settings: { ...settings, ...fields } })); }

  /** State which column is which, for this table alone. */
  setColumns({ file, sheet }, columns) {
    return this.#change(({ tables }) => ({ tables: { ...tables, [file]: { ...tables[file], [sheet]: columns } } }));
  }

  /** A claim that cannot be read is refused, so that the file keeps its own verdict. */
  setClaim(name, claim) {
    return this.#change(({ claims }) => ({ claims: { ...claims, [name]: claim } }), (found) => {
      const result = found.results.find((one) => one.file === name);
      if (result?.verdict === "unreadable") throw new Error(result.gist);
    });
  }

  /** Save the report ("html") or the table ("csv") of the whole case, or of one `player`. */
  download(kind, part = {}) { return download("POST", "files/report", body(this.#state, { as: kind, ...part })); }

  downloadResult(kind, result) { return download("POST", "files/report", this.#about(result, kind)); }

  /** What a result shows once it is open. In a long list only the first come with that. */
  async page(result) { return result.page ?? post("files/report", this.#about(result, "page")); }

  /** Every position of a result's replay. */
  positions(result) {
    const file = asFile(this.file(result.source));
    return post(upload("replay", file, this.reading(result)), file);
  }

  /** The options with which a result's replay is read from its file. */
  reading({ game }) {
    return { encoding: this.settings.encoding ?? "", ...(game && { game }) };
  }

  /** A file's own result rests only on it and on the game that it repeats. A row may rest on any file. */
  #about(result, kind) {
    const names = [result.related, result.file].filter(Boolean);
    const alone = result.source === result.file && names.every((name) => this.file(name));
    const files = alone ? this.files.filter((file) => names.includes(file.name)) : this.files;
    return body({ ...this.#state, files }, { as: kind, place: result.place, pool: "" });
  }

  /** A change that is refused or stopped leaves the case as it was. If another tab was quicker, it is made again. */
  #change(changes, accept = () => {}) {
    return this.#inTurn(async () => {
      for (;;) {
        const now = await this.#latest();
        const next = { ...now, ...changes(now), revision: now.revision + 1 };
        const changed = next.files.length ? { ...next, found: await post("files/case", body(next)) } : { ...EMPTY, revision: next.revision };
        accept(changed.found);
        const stored = await storeCase(changed).catch(() => null);
        if (stored === false) continue;
        this.kept = stored === true;
        if (this.kept) this.#tabs.postMessage("changed");
        return this.#become(changed);
      }
    });
  }

  async #latest() {
    const stored = await loadCase().catch(() => null);
    return stored && (stored.revision ?? 0) >= this.#state.revision ? { ...EMPTY, ...stored } : this.#state;
  }

  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #become(changed) {
    this.#state = changed;
    this.#show();
  }
}

const body = ({ files, settings, claims, tables }, more = {}) => bundle(files.map(asFile), { ...settings, claims, tables, ...more });
