// Building the page. Strings always become text nodes, so nothing from a file can become markup.

export const byId = (id) => document.getElementById(id);

/** An element. An attribute named onsomething is a listener; false and null attributes and children are left out. */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The nodes of a result, from the tree that Python lays out: [tag, attributes, ...children], and strings as text. */
export function draw(tree, make = element) {
  if (!Array.isArray(tree)) return tree;
  const [tag, { style, ...attributes }, ...children] = tree;
  if (tag === "svg") make = shape;
  const node = make(tag, attributes, children.map((child) => draw(child, make)));
  if (style) node.style.cssText = style; // the page's policy forbids it as an attribute
  return node;
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (present(value)) node.setAttribute(name, value);
  }
  return replace(node, ...children);
}

export function replace(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(present));
  return node;
}

const present = (value) => value !== false && value !== null && value !== undefined;

export const note = (text) => element("p", { class: "note" }, text);

/** Say something to a screen reader. A new node each time makes it repeat a message that has not changed. */
export function announce(text) {
  replace(byId("speech"), element("span", {}, text));
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
