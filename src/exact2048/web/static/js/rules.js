// The Rules screen. The rules themselves are in the page; this runs the experiments beside them.

import { bundle, post } from "./api.js";
import { byId, draw, element } from "./dom.js";
import { onSubmit, present } from "./results.js";

const experiments = [...document.querySelectorAll(".experiment")];

/** Where there is room beside the rules, the first experiment is open. With all open, the last rules would be far down. */
export function enter() {
  if (matchMedia("(width >= 50rem)").matches) experiments[0].open = true;
}

function start(experiment) {
  const { name, example } = experiment.dataset;
  const form = experiment.querySelector("form");
  const keepButton = (seed) => element("button", { class: "link", onclick: () => (form.elements.seed.value = seed) }, "Keep this seed");
  const result = byId(`${name}-result`);
  const run = (fields) => present(result, async (signal) => {
    const { page, seed } = await post(`lab/${name}`, fields, signal);
    return [draw(page), seed && keepButton(seed)];
  });

  onSubmit(form, run);
  form.addEventListener("input", ({ target }) => {
    if (target.matches("select")) form.requestSubmit();
    else present(result, async () => []); // what is shown no longer answers the form
  });
  experiment.addEventListener("toggle", () => run(JSON.parse(example)), { once: true });
}

experiments.forEach(start);
byId("snapshots-files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  if (files.length) present(byId("snapshots-result"), async (signal) => draw((await post("files/identity", bundle(files), signal)).page));
});
