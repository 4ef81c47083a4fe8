// Python inside a worker: starting Pyodide, installing packages on demand, and calling api/browser.py.

const PACKAGES = "/packages";
export const LIBRARY_PATH = "/library.sqlite3";

/** Pyodide, and the `Worker` of api/browser.py, once `startPython` is done. */
export let pyodide, worker;

/**
 * `tell(kind, value)` hears of "loading", of "progress", and of each package that is "installed".
 *
 * Restoring a snapshot of Python's memory takes a third of the time of a start. It is made on this device, because it
 * is too large to download, and the service worker deletes those of other versions. It only saves time, so it may fail.
 */
export async function startPython(site, base, tell) {
  const snapshots = (use) => inCache(`exact2048 ${base} snapshot ${site.version}`, use).catch(() => undefined);
  const failure = countDownloads(site.startBytes, tell);
  const load = (memory) => Promise.race([loadPython(site, base, memory), failure]);
  const memory = await snapshots(async (cache) => (await cache.match("memory"))?.arrayBuffer());
  pyodide = memory && (await load(memory).catch(console.warn));
  if (!pyodide) {
    pyodide = await load(undefined);
    const snapshot = new Response(pyodide.makeMemorySnapshot());
    snapshots((cache) => cache.put("memory", snapshot));
  }
  const browser = pyodide.pyimport("exact2048.api.browser");
  browser.OnDemand(pyodide.toPy(site.onDemand), (path) => install(path, site, base, tell));
  worker = browser.Worker(LIBRARY_PATH, (...work) => tell("progress", work));
}

/** {status, headers, body}, or {found} for the next step; and the size of Python's `memory`. */
export function step(call, body, found) {
  const fields = pyodide.toPy(call);
  const answer = worker.step(fields, body, found);
  try {
    return { ...answer.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false }), memory: pyodide._module.HEAP8.length };
  } finally {
    fields.destroy();
    answer.destroy();
  }
}

/** Python is in the middle of an import and cannot wait for a promise, so this request blocks. */
function install(path, site, base, tell) {
  tell("loading", { text: `Loading ${site.titles[path]}…` });
  const request = new XMLHttpRequest();
  request.open("GET", base + path, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
    if (request.status !== 200) return `it could not be downloaded (status ${request.status})`;
  } catch {
    return "it could not be downloaded";
  } finally {
    tell("loading", null);
  }
  unpack(pyodide, request.response);
  tell("installed", path);
}

const inCache = async (name, use) => use(await caches.open(name));

const unpack = (pyodide, archive) => pyodide.unpackArchive(archive, "zip", { extractDir: PACKAGES });

/** Pyodide with the routes imported. A snapshot holds the modules that were imported, but not the files of the others. */
async function loadPython(site, base, memory) {
  const runtime = `${base}${site.runtime}/`;
  const options = { indexURL: runtime, packageBaseUrl: runtime, env: { PYTHONPATH: PACKAGES }, _makeSnapshot: !memory, _loadSnapshot: memory };
  const [pyodide, ...archives] = await Promise.all([
    Promise.all([import(`${runtime}pyodide.js`), import(`${runtime}pyodide.asm.js`)]).then(([{ loadPyodide }, module]) =>
      loadPyodide({ ...options, createPyodideModule: module.default }),
    ),
    ...site.archives.map(async (path) => (await fetch(base + path)).arrayBuffer()),
  ]);
  for (const archive of archives) unpack(pyodide, archive);
  pyodide.runPython(`
    import importlib
    importlib.invalidate_caches()
    import exact2048.api.browser
    exact2048.api.table.all_routes()
    None
  `);
  return pyodide;
}

/**
 * Report how much of `total` bytes this worker has fetched. Gives a promise that rejects if WebAssembly cannot be
 * started, because Pyodide would only log that, and then wait for ever.
 */
function countDownloads(total, tell) {
  const [plainFetch, instantiate] = [fetch, WebAssembly.instantiateStreaming];
  const failure = Promise.withResolvers();
  let done = 0;
  const count = (chunk, stream) => {
    done += chunk.length;
    tell("loading", done < total ? { text: "Loading Python…", done, total } : { text: "Starting Python…" });
    stream.enqueue(chunk);
  };
  globalThis.fetch = async (url) => {
    try {
      const response = await plainFetch(url);
      if (!response.ok) throw new Error(`${url}: status ${response.status}`);
      // Not every host knows this type, and WebAssembly insists on it.
      const headers = String(url).endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {};
      return new Response(response.body.pipeThrough(new TransformStream({ transform: count })), { headers });
    } catch (error) {
      failure.reject(error);
      throw error;
    }
  };
  WebAssembly.instantiateStreaming = (...parts) => instantiate(...parts).catch(failure.reject);
  return failure.promise;
}
