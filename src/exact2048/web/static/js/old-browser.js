// Tells a browser that is too old so. Such a browser may not even parse the other scripts, so this one is no module, and
// keeps to old syntax. It tries the newest features that they use.

try {
  Promise.withResolvers();
  AbortSignal.any([]);
  document.body.checkVisibility();
  if (!CSS.supports("color", "light-dark(red, red)")) throw new Error("The page would have no colours");
} catch (error) {
  document.getElementById("old-browser").hidden = false;
  document.documentElement.className = "too-old";
}
