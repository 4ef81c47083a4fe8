// What the Lab, Score and Audit views share in showing a result.

import { announce, element, replace } from "./dom.js";
import { capital } from "./format.js";

const latest = new WeakMap();

/** Fill `target` with what `build` resolves to, or with its refusal. Only the latest call for a target counts. */
export async function present(target, build) {
  latest.set(target, build);
  target.ariaBusy = true;
  const content = await build().catch(problem);
  if (latest.get(target) !== build) return;
  target.ariaBusy = false;
  replace(target, content);
  const summary = target.querySelector(".problem, .answer, .sentences");
  if (summary && target.checkVisibility()) announce(summary.innerText);
}

export const problem = (error) => element("p", { class: "problem" }, error.message);

/** A verdict's badge. `untested` lists what it leaves out, and then it never looks like a plain pass. */
export function verdict(word, untested = []) {
  const gaps = untested.length ? ` (${new Intl.ListFormat("en-GB").format(untested)} not tested)` : "";
  return element("span", { class: `verdict ${word}${gaps && " untested"}` }, capital(word) + gaps);
}

export const sentences = (...texts) => element("div", { class: "sentences" }, texts.flat().map((text) => element("p", {}, text)));

/** What a result does not prove. */
export const caveat = (text) => Boolean(text) && element("p", { class: "note caveat" }, text);

/** Call `submit(fields)` in place of sending the form. */
export function onSubmit(form, submit) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(form, event.submitter)));
  });
}
