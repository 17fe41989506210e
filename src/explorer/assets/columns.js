// A board under gravity: each column is one button, with its hint on top.

import { add, classes, setText } from "./dom.js";
import { game } from "./server.js";
import { marksOf, nameOf } from "./words.js";

/** Its parameters and its result are those of `buildGrid`. */
export function buildColumns(board, onChoice) {
  board.className = "columns";
  for (const name of ["rows", "columns"]) board.style.setProperty(`--${name}`, game[name]);
  const columns = game.names.slice(0, game.columns).map((name, index) => {
    const cells = Array.from({ length: game.rows }, (_, row) => row * game.columns + index);
    const button = add(board, "button", "column");
    const label = add(button, "span", "hint");
    const shaft = add(button, "span", "shaft");
    const discs = cells.map(() => add(shaft, "span", "disc"));
    discs.forEach((disc, row) => disc.style.setProperty("--row", row));
    add(button, "span", "axis", name);
    button.dataset.key = name;
    button.onclick = () => onChoice(cells);
    return { name, cells, button, label, discs };
  });
  return (step, hints) => {
    board.dataset.side = step.to_move;
    for (const column of columns) drawColumn(column, step, hints);
  };
}

function drawColumn({ name, cells, button, label, discs }, step, hints) {
  const marks = marksOf(step);
  const hint = hints.find(({ cell }) => cells.includes(cell));
  setText(label, hint?.text ?? "");
  label.className = classes("hint", hint?.className);
  cells.forEach((cell, row) => {
    discs[row].dataset.side = marks[cell];
    discs[row].className = classes(
      "disc",
      step.legal.includes(cell) && "next",
      step.played === cell && "last",
      step.deciding.includes(cell) && "deciding",
    );
  });
  const stones = cells.filter((cell) => marks[cell] !== ".").map((cell) => nameOf(marks[cell]));
  const content = stones.length > 0 ? `from the bottom ${stones.reverse().join(", ")}` : "empty";
  button.ariaDisabled = !cells.some((cell) => step.legal.includes(cell));
  button.ariaLabel = `Column ${name}: ${hint ? `${hint.spoken}; ` : ""}${content}`;
}
