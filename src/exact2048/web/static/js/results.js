// What the screens share in asking for a result, and in showing it or its refusal.

import { announce, element, replace } from "./dom.js";

const asking = new WeakMap();

/** Fill `target` with what `build(signal)` resolves to, or with its refusal. A later call for a target aborts this one. */
export function present(target, build) {
  asking.get(target)?.abort();
  const { signal } = asking.set(target, new AbortController()).get(target);
  target.ariaBusy = true;
  build(signal).catch(problem).then((content) => {
    if (signal.aborted) return;
    replace(target, content).ariaBusy = false;
    const summary = target.querySelector(".problem, .answer");
    if (summary && target.checkVisibility()) announce(summary.innerText);
  });
  return target;
}

export const problem = (error) => element("p", { class: "problem" }, error.message);

/** `action`, with its failure shown in `box`. */
export const reporting = (box, action) => async (...given) => {
  box.textContent = "";
  try {
    await action(...given);
  } catch (error) {
    box.textContent = error.message;
  }
};

/** Call `submit(fields)` in place of sending the form. It waits for a promise that this gives, so a double click acts once. */
export function onSubmit(form, submit) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy || !form.checkVisibility()) return;
    form.ariaBusy = true;
    await submit(Object.fromEntries(new FormData(form)));
    form.ariaBusy = null;
  });
}

/** Copy `text`, and say `done` in `status`. Where the browser will not copy, the text is shown there instead. */
export async function copy(text, status, done = "") {
  try {
    await navigator.clipboard.writeText(text);
    replace(status, `Copied. ${done}`.trim());
  } catch {
    const field = element("textarea", { readonly: "", rows: 6, "aria-label": "The text to copy" }, text);
    replace(status, `${done} Copy it from here:`, field).lastChild.select();
  }
}
