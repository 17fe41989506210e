// A board under gravity: each column is one button, with its hint on top.

import { add, classes, setText } from "./dom.js";
import { game } from "./server.js";
import { marksOf, nameOf } from "./words.js";

/** Layers stand side by side up to this many columns across. */
const MOST_ACROSS = 9;

/** Its parameters and its result are those of `buildGrid`. */
export function buildColumns(board, onChoice) {
  const across = Math.min(game.layers, Math.max(1, Math.floor(MOST_ACROSS / game.columns)));
  const down = Math.ceil(game.layers / across);
  board.classList.add("columns");
  // In cells, with the gaps between layers and the room for their hints.
  board.style.setProperty("--columns", across * (game.columns + 0.5) - 0.5);
  board.style.setProperty("--rows", down * (game.rows + 2.5) - 2.5);
  board.style.setProperty("--layers", across);
  const racks = Array.from({ length: game.layers }, () => add(board, "div", "rack"));
  if (game.layers > 1) racks.forEach((rack, at) => add(rack, "span", "layer-name", `layer ${at + 1}`));
  const columns = Array.from({ length: game.layers * game.columns }, (_, index) => {
    const layer = Math.floor(index / game.columns);
    const top = layer * game.rows * game.columns + (index % game.columns);
    const cells = Array.from({ length: game.rows }, (_, row) => top + row * game.columns);
    const name = game.names[top];
    const button = add(racks[layer], "button", "column");
    const label = add(button, "span", "hint");
    const shaft = add(button, "span", "shaft");
    const discs = cells.map(() => add(shaft, "span", "disc"));
    discs.forEach((disc, row) => disc.style.setProperty("--row", row));
    add(button, "span", "axis", name);
    button.dataset.key = name;
    button.onclick = () => onChoice(cells);
    return { name, cells, button, label, discs };
  });
  return (step, overlay) => {
    board.dataset.side = step.to_move;
    for (const column of columns) drawColumn(column, step, overlay);
  };
}

const spoken = (mark) => (mark === "#" ? "blocked" : nameOf(mark));

function drawColumn({ name, cells, button, label, discs }, step, { hints, questioned, pointed }) {
  const marks = marksOf(step);
  const hint = cells.map((cell) => hints.get(cell)).find(Boolean);
  setText(label, hint?.text ?? "");
  label.className = classes("hint", hint?.className);
  cells.forEach((cell, row) => {
    discs[row].dataset.side = marks[cell];
    discs[row].className = classes(
      "disc",
      step.legal.includes(cell) && "next",
      step.played === cell && "last",
      step.deciding.includes(cell) && "deciding",
      questioned === cell && "questioned",
      pointed.includes(cell) && "pointed",
    );
  });
  const stones = cells.filter((cell) => marks[cell] !== ".").map((cell) => spoken(marks[cell]));
  const content = stones.length > 0 ? `from the bottom ${stones.reverse().join(", ")}` : "empty";
  button.ariaDisabled = !cells.some((cell) => step.legal.includes(cell));
  button.ariaLabel = `Column ${name}: ${hint ? `${hint.spoken}; ` : ""}${content}`;
}
