// A screenshot over a grid of what was read in it, where each cell can be corrected.

import { element, note, replace } from "../dom.js";
import { pictureView } from "../picture.js";
import { problem } from "../results.js";

/** Gives a function that makes `box` show a picture of the page's state, with these cells. */
export function readingView(box, { onType, onLeave, onConfirm }) {
  let shown = null;
  let inputs = [];

  function build({ file, reading, problem: doubt }) {
    if (!reading) return note("Reading the picture.");
    const input = (cell, row, column) => element("input", {
      inputmode: "numeric",
      "aria-label": `Row ${row + 1}, column ${column + 1}`,
      "aria-invalid": String(Boolean(doubt && cell.doubtful)),
      onfocus: ({ target }) => target.select(),
      oninput: ({ target }) => onType(row, column, target.value),
      onchange: onLeave,
    });
    inputs = reading.cells.map((cells, row) => cells.map((cell, column) => input(cell, row, column)));
    const grid = element("div", { class: "corrections" }, inputs.map((row) => element("div", {}, row)));
    const confirm = element("button", { type: "button", class: "primary", onclick: onConfirm }, "This is what the picture shows");
    return [
      reading.width && pictureView(file, reading),
      inputs.length > 0 && [note("This was read from it. Correct any tile that is wrong; 0 is an empty cell."), grid],
      doubt && element("div", { class: "stack" }, problem({ message: doubt }), inputs.length > 0 && confirm),
    ];
  }

  return (picture, cells) => {
    if (picture !== shown) {
      inputs = [];
      replace(box, picture && build(picture));
      box.ariaBusy = Boolean(picture && !picture.reading);
      shown = picture;
    }
    inputs.forEach((row, r) => row.forEach((input, c) => {
      if (input !== document.activeElement) input.value = cells[r][c];
    }));
  };
}
