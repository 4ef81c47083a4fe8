// The few numbers and labels that the page's own controls show. Results come worded from Python.

export const number = (value) => value.toLocaleString("en-US");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
