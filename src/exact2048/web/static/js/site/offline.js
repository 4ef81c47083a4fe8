// Keeps a copy of the site on this device, through the service worker, and offers each new version.

import { byId } from "../dom.js";
import { firstStart, trusted } from "./python-worker.js";

const STATES = {
  saving: "Saving a copy for use offline…",
  ready: "It works offline now, and can be added to a home screen.",
  failed: "A copy for use offline could not be saved. It is tried again when you reload.",
  unavailable: "It cannot work offline here: that needs https, and a browser that lets this site keep data.",
};
const show = (state) => Object.assign(byId("offline"), { textContent: STATES[state], className: state });

export async function keepOffline() {
  // On a first visit, Python comes first: the copy would compete with it for the connection.
  try {
    const workers = navigator.serviceWorker;
    if (workers.controller) show("ready");
    else await firstStart.promise;
    let replaces = Boolean(workers.controller);
    workers.addEventListener("controllerchange", () => {
      if (replaces) location.reload(); // this page's files are gone, and its games are in storage
      replaces = true;
    });
    watch(await workers.register(trusted("sw.js"), { updateViaCache: "none" }));
  } catch {
    if (byId("offline").className !== "ready") show("unavailable");
  }
}

function watch(registration) {
  function describe() {
    const { installing, waiting, active } = registration;
    show(active?.state === "activated" ? "ready" : installing || waiting || active ? "saving" : "failed");
    byId("update").hidden = !(waiting && navigator.serviceWorker.controller);
    for (const worker of [installing, waiting, active]) worker?.addEventListener("statechange", describe);
  }
  registration.addEventListener("updatefound", describe);
  describe();
  byId("update-now").addEventListener("click", () => registration.waiting?.postMessage("take over"));
  // An app on a home screen can stay open for weeks. Offline, this fails, and the copy stays as it is.
  document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
}
