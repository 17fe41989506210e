// A board on which any cell may be taken: a grid for each layer, or numbered cells.

import { add, classes, setText } from "./dom.js";
import { game } from "./server.js";
import { marksOf } from "./words.js";

/** Layers stand side by side up to this many cells across. */
const MOST_ACROSS = 9;
const ACROSS_WITHOUT_BOARD = 7;
const SPOKEN = { x: "X", o: "O", "#": "blocked", ".": "empty" };

/**
 * @param {HTMLElement} board
 * @param {(cells: number[]) => void} onChoice Gets the cells of the button that was pressed.
 * @returns A function that draws a step with its hints.
 */
export function buildGrid(board, onChoice) {
  const columns = game.has_board ? game.columns : Math.min(game.columns, ACROSS_WITHOUT_BOARD);
  const layersAcross = Math.min(game.layers, Math.max(1, Math.floor(MOST_ACROSS / columns)));
  board.className = game.has_board ? "grid" : "grid numbered";
  board.style.setProperty("--columns", columns);
  board.style.setProperty("--layers", layersAcross);
  const buttons = [];
  for (let layer = 1; layer <= game.layers; layer++) {
    const grid = add(board, "div", "layer");
    if (game.layers > 1) add(grid, "span", "layer-name", `layer ${layer}`);
    for (let row = game.rows; row > 0; row--) {
      if (game.has_board) add(grid, "span", "axis", row);
      for (let column = 0; column < game.columns; column++) {
        const button = add(grid, "button");
        const cell = buttons.push(button) - 1;
        button.dataset.cell = cell;
        button.title = game.has_board ? `${game.names[cell]}, cell ${cell}` : `cell ${cell}`;
        button.onclick = () => onChoice([cell]);
      }
    }
    const letters = game.names.slice(0, game.columns).map((name) => name.replace(/\d/g, ""));
    if (game.has_board) for (const label of ["", ...letters]) add(grid, "span", "axis", label);
  }
  return (step, hints) => buttons.forEach((button, cell) => drawCell(button, cell, step, hints));
}

function drawCell(button, cell, step, hints) {
  const mark = marksOf(step)[cell];
  const hint = hints.find((hint) => hint.cell === cell);
  const isStone = "xo".includes(mark);
  const isDeciding = step.deciding.includes(cell);
  setText(button, isStone ? SPOKEN[mark] : (hint?.text ?? ""));
  button.className = classes(
    "cell",
    isStone ? "stone" : "hint",
    hint?.className,
    mark === "#" && "blocked",
    step.played === cell && "last",
    isDeciding && "deciding",
  );
  button.ariaDisabled = !step.legal.includes(cell);
  const content = hint?.spoken ?? SPOKEN[mark];
  button.ariaLabel = `${game.names[cell]}: ${content}${isDeciding ? ", deciding line" : ""}`;
}
