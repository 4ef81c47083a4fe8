// Keys, swipes and buttons, each turned into the name of a command.

const KEYS = {
  arrowup: "up", arrowright: "right", arrowdown: "down", arrowleft: "left",
  w: "up", d: "right", s: "down", a: "left",
  k: "up", l: "right", j: "down", h: "left",
  escape: "stop",
  u: "undo", z: "undo", n: "new", r: "new", c: "keep", i: "hint", p: "autoplay", g: "games", e: "editor", b: "read",
  v: "review", m: "mistakes", "?": "keys",
};
const REPEATABLE = new Set(["up", "right", "down", "left", "undo"]);
const SWIPE_PIXELS = 24;

export function pressKey(event, field, run) {
  if (event.key === "Tab") field.classList.add("tabbed"); // the focus ring is for those who move the focus
  const command = KEYS[keyName(event)];
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || REPEATABLE.has(command)) run(command);
}

export function bindButtons(view, run) {
  view.addEventListener("click", (event) => {
    const button = event.target.closest("[data-command]");
    // The second click of a double click is a move of its own, but not a second new game.
    if (button && (event.detail < 2 || REPEATABLE.has(button.dataset.command))) run(button.dataset.command);
  });
}

/** On a keyboard without Latin letters, a key counts as the letter in the same place. */
function keyName({ key = "", code = "" }) {
  const foreign = key.length === 1 && key > "\x7f" && code.startsWith("Key");
  return (foreign ? code.slice(3) : key).toLowerCase();
}

/** A swipe counts as soon as it is long enough, and once. The style sheet keeps it from scrolling the page. */
export function bindSwipes(field, run) {
  let start = null;
  field.addEventListener("pointerdown", (event) => {
    start = event.isPrimary && event.button === 0 ? event : null;
    if (start) field.setPointerCapture(event.pointerId);
  });
  field.addEventListener("pointermove", (event) => {
    if (start?.pointerId !== event.pointerId) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(x, y) < SWIPE_PIXELS) return;
    start = null;
    if (Math.abs(x) > Math.abs(y)) run(x > 0 ? "right" : "left");
    else run(y > 0 ? "down" : "up");
  });
  field.addEventListener("lostpointercapture", () => (start = null));
}
