// The field that shows the position as text, and takes one. What is being typed is never replaced.

import { byId } from "./dom.js";
import { game } from "./server.js";

const field = byId("position");
let isBeingTyped = false;

/** With layers or in a game file, a list of columns could also be one of cells. */
const takesColumns = () => game.gravity && game.layers === 1 && !game.sets;

const isAllSelected = () => field.selectionEnd - field.selectionStart === field.value.length;

/** What the user has typed and not yet entered, if anything. */
export const typedText = () => (isBeingTyped ? field.value : null);

/** @param {(text: string) => void} onText Gets what is entered, or pasted anywhere. */
export function connectField(onText) {
  field.placeholder = takesColumns() ? "such as 4453" : "";
  field.oninput = () => (isBeingTyped = true);
  byId("paste").onsubmit = (event) => {
    event.preventDefault();
    onText(field.value);
  };
  // A paste replaces what the page has put in the field, and adds only to what the user has.
  document.onpaste = (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (!text || (event.target === field && isBeingTyped && !isAllSelected())) return;
    event.preventDefault();
    [field.value, isBeingTyped] = [text.replaceAll(/\s+/g, " "), true];
    onText(text);
  };
}

/** The user has gone on to something else, so the field follows the board again. */
export function endTyping() {
  isBeingTyped = false;
}

/**
 * Under gravity and on a large board it shows the moves, as players write them.
 * @param {import("./server.js").Step[]} steps
 */
export function drawField(steps) {
  const names = steps.slice(1).map(({ played }) => game.names[played]);
  const hasMoves = (takesColumns() || (game.is_large && !game.gravity)) && steps[0].ply === 0;
  const gap = takesColumns() && game.columns < 10 ? "" : " ";
  const text = hasMoves ? names.join(gap) : steps.at(-1).position;
  // Unlike a new value, this keeps a selection, which the user may be about to type over.
  if (!isBeingTyped && field.value !== text) field.setRangeText(text, 0, field.value.length);
}
