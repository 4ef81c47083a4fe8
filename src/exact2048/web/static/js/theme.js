// Light or dark: the system's choice, until the button says otherwise.

import { byId } from "./dom.js";
import { remembered, remember } from "./preferences.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

function apply(theme) {
  if (theme) root.dataset.theme = theme;
  else delete root.dataset.theme;
  byId("theme").setAttribute("aria-pressed", isDark());
}

apply(remembered("theme"));
system.addEventListener("change", () => apply(root.dataset.theme));
byId("theme").addEventListener("click", () => {
  const theme = isDark() !== system.matches ? "" : isDark() ? "light" : "dark";
  apply(theme);
  remember("theme", theme);
});
