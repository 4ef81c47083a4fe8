// The foot of the page: downloading the library and, in the static site, its offline copy.

import { download, save } from "./api.js";
import { byId } from "./dom.js";
import { reporting } from "./results.js";
import { site } from "./settings.js";
import { keepOffline } from "./site/offline.js";
import { loadFile } from "./site/store.js";

/** A library that Python cannot open, or Python that cannot start, must not hold the games back. */
async function downloadAsStored(error) {
  const stored = site && (await loadFile().catch(() => null));
  if (!stored?.bytes.length) throw error;
  save(new Blob([stored.bytes]), "library.sqlite3");
}

byId("library-download").onclick = reporting(byId("footer-problem"), () => download("GET", "library").catch(downloadAsStored));
if (site) keepOffline();
