// The foot of the page: downloading the library and, in the static site, its offline copy.

import { download, save } from "./api.js";
import { byId } from "./dom.js";
import { site } from "./settings.js";
import { keepOffline } from "./site/offline.js";
import { Store } from "./site/store.js";

async function downloadLibrary() {
  try {
    await download("GET", "library");
  } catch (error) {
    // A library that Python cannot open, or Python that cannot start, must not hold the games back.
    const stored = site && (await new Store().load().catch(() => null));
    if (!stored?.bytes.length) throw error;
    save(new Blob([stored.bytes]), "library.sqlite3");
  }
}

export function startFooter() {
  byId("library-download").addEventListener("click", () => {
    byId("footer-problem").textContent = "";
    downloadLibrary().catch((error) => (byId("footer-problem").textContent = error.message));
  });
  if (site) keepOffline();
}
