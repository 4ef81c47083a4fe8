// What the screens share in showing a result.

import { announce, element, replace } from "./dom.js";

const latest = new WeakMap();

/** Fill `target` with what `build` resolves to, or with its refusal. Only the latest call for a target counts. */
export async function present(target, build) {
  latest.set(target, build);
  target.ariaBusy = true;
  const content = await build().catch(problem);
  if (latest.get(target) !== build) return;
  target.ariaBusy = false;
  replace(target, content);
  const summary = target.querySelector(".problem, .answer");
  if (summary && target.checkVisibility()) announce(summary.innerText);
}

export const problem = (error) => element("p", { class: "problem" }, error.message);

/** Call `submit(fields)` in place of sending the form. */
export function onSubmit(form, submit) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(form, event.submitter)));
  });
}
