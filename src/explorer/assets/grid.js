// A board on which any cell may be taken: a grid for each layer, or numbered cells.

import { add, classes, setText } from "./dom.js";
import { tell } from "./messages.js";
import { game } from "./server.js";
import { marksOf } from "./words.js";

/** Layers stand side by side up to this many cells across. */
const MOST_ACROSS = 9;
const ACROSS_WITHOUT_BOARD = 7;
/** A finger may miss a cell that is narrower, so its first tap only aims. */
const LEAST_TAP_PIXELS = 30;
const SPOKEN = { x: "X", o: "O", "#": "blocked", ".": "empty" };

/**
 * What is drawn over the stones: the hints, a move that is in question, and a set that is pointed at.
 * @typedef {{hints: Map<number, import("./hints.js").Hint>, questioned: ?number, pointed: number[]}} Overlay
 */

/**
 * @param {HTMLElement} board
 * @param {(cells: number[]) => void} onChoice Gets the cells of the button that was pressed.
 * @returns A function that draws a step with its overlay.
 */
export function buildGrid(board, onChoice) {
  const columns = game.has_board ? game.columns : Math.min(game.columns, ACROSS_WITHOUT_BOARD);
  const layersAcross = Math.min(game.layers, Math.max(1, Math.floor(MOST_ACROSS / columns)));
  board.classList.add("grid", game.has_board ? game.grid : "numbered");
  board.classList.toggle("large", game.is_large);
  board.style.setProperty("--rows", game.rows);
  board.style.setProperty("--columns", columns);
  board.style.setProperty("--layers", layersAcross);
  for (const side of ["x", "o"]) {
    const [down, across] = game.joins[side] ?? [];
    if (down) board.style.setProperty("--top-and-bottom", `var(--${side})`);
    if (across) board.style.setProperty("--left-and-right", `var(--${side})`);
  }
  const buttons = [];
  let aimed = null;
  // Not every browser's click says that a finger made it. A key's click has no `detail`.
  let isFinger = false;
  board.onpointerdown = ({ pointerType }) => (isFinger = pointerType === "touch");
  const onClick = ({ target, detail }, cell) => {
    const mayMiss = isFinger && detail > 0 && target.offsetWidth < LEAST_TAP_PIXELS;
    aimed = mayMiss && aimed !== cell && target.ariaDisabled === "false" ? cell : null;
    buttons.forEach((button, other) => button.toggleAttribute("data-aimed", other === aimed));
    if (aimed === null) onChoice([cell]);
    else tell("notice", `Tap ${game.coordinates[cell]} again to play it.`);
  };
  for (let layer = 1; layer <= game.layers; layer++) {
    const grid = add(board, "div", "layer");
    if (game.layers > 1) add(grid, "span", "layer-name", `layer ${layer}`);
    for (let row = game.rows; row > 0; row--) {
      if (game.has_board) inRow(add(grid, "span", "axis", row), game.rows - row);
      for (let column = 0; column < game.columns; column++) {
        const button = inRow(add(grid, "button"), game.rows - row);
        const cell = buttons.push(button) - 1;
        button.dataset.cell = cell;
        button.title = game.has_board ? `${game.names[cell]}, cell ${cell}` : `cell ${cell}`;
        button.onclick = (event) => onClick(event, cell);
      }
    }
    const letters = game.names.slice(0, game.columns).map((name) => name.replace(/\d/g, ""));
    for (const label of game.has_board ? ["", ...letters] : []) {
      inRow(add(grid, "span", "axis letter", label), game.rows);
    }
  }
  return (step, overlay) => {
    const marks = marksOf(step);
    buttons.forEach((button, cell) => drawCell(button, cell, marks[cell], step, overlay));
  };
}

/** Hexagons move to the right with each row. */
function inRow(element, row) {
  element.style.setProperty("--row", row);
  return element;
}

function drawCell(button, cell, mark, step, { hints, questioned, pointed }) {
  const hint = hints.get(cell);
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
    questioned === cell && "questioned",
    pointed.includes(cell) && "pointed",
  );
  button.dataset.mark = mark;
  button.ariaDisabled = !step.legal.includes(cell);
  const content = hint?.spoken ?? SPOKEN[mark];
  const remark = isDeciding ? ", deciding line" : questioned === cell ? ", was played" : "";
  button.ariaLabel = `${game.names[cell]}: ${content}${remark}`;
}
