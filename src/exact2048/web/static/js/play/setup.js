// The dialog for a new game's size and seed, and the links that fill it in.

import { byId } from "../dom.js";
import { onSubmit, reporting } from "../results.js";

const form = byId("setup-form");
const { rows, columns, seed } = form.elements;

export const linkTo = (game) => new URL(`#play?${new URLSearchParams({ size: game.size, seed: game.seed })}`, location.href).href;

/** `size` may come from a link, as 3x4, 3X4 or just 3. */
export function openSetup(size, chosenSeed = "") {
  const sides = size.match(/\d+/g) ?? [];
  [rows.value, columns.value] = [sides[0], sides.at(-1)];
  const offered = rows.value && columns.value;
  if (!offered) rows.value = columns.value = 4;
  seed.value = chosenSeed;
  byId("setup-problem").textContent = offered ? "" : "The link's size cannot be played. Choose one here.";
  byId("setup").showModal();
}

export function bindSetup(start) {
  onSubmit(form, reporting(byId("setup-problem"), () => start({ size: `${rows.value}x${columns.value}`, seed: seed.value })));
}
