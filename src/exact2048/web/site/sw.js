// The service worker: it keeps one whole version of the site, and answers from that.
//
// The build puts three constants above this: VERSION; FILES, which gives each file's hash; and OPTIONAL, the files that
// are kept only once they have been used. A new version is downloaded beside the old one, and is not used unless all of
// it arrives. It takes over when the user asks, or when the last tab closes. The saved games are in IndexedDB, which
// nothing here touches.

const PREFIX = `exact2048 ${registration.scope} `; // other sites can share this host
const CACHE = PREFIX + VERSION;

addEventListener("install", (event) => event.waitUntil(download()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("message", (event) => event.waitUntil(event.data.keep ? stored(event.data.keep) : skipWaiting()));
addEventListener("fetch", (event) => {
  const path = event.request.url.split(/[?#]/)[0].replace(registration.scope, "") || "index.html";
  if (Object.hasOwn(FILES, path)) event.respondWith(stored(path));
});

async function download() {
  const cache = await caches.open(CACHE);
  const paths = [];
  for (const path of Object.keys(FILES)) if (!OPTIONAL.includes(path) || (await wasUsed(path))) paths.push(path);
  await Promise.all(paths.map(async (path) => cache.put(path, await fetchChecked(path))));
}

/** Whether an earlier version kept this package, with any fingerprint. What worked offline must go on doing so. */
async function wasUsed(path) {
  const start = registration.scope + path.slice(0, path.lastIndexOf("-"));
  for (const name of await caches.keys()) {
    if ((await (await caches.open(name)).keys()).some(({ url }) => url.startsWith(start))) return true;
  }
  return false;
}

/** A file in a folder has a fingerprint in its path, so any copy with that path will do. The others must be fresh. */
async function fetchChecked(path) {
  const isNamedByContent = path.includes("/");
  const known = isNamedByContent && (await caches.match(path));
  if (known) return known;
  // Some hosts add to a page, so that one is known by the version that it names, and not by its hash.
  const isPage = path === "index.html";
  const response = await fetch(path, { cache: isNamedByContent ? "default" : "reload", integrity: isPage ? "" : FILES[path] });
  if (!response.ok || (isPage && !(await response.clone().text()).includes(VERSION))) throw new Error(`${path} is not of this version`);
  return response.redirected ? new Response(response.body, response) : response; // browsers refuse a redirected page
}

async function takeOver() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && !name.endsWith(VERSION)) await caches.delete(name);
  await clients.claim();
}

/** If the copy is gone, as when another site on this host clears all caches, it is made again file by file. */
async function stored(path) {
  const cache = await caches.open(CACHE);
  const copy = await cache.match(path);
  if (copy) return copy;
  return fetchChecked(path).then(
    (response) => cache.put(path, response.clone()).then(() => response, () => response),
    () => fetch(path),
  );
}
