// The list of the moves so far, each with what the review says of it.

import { setTabStop } from "./arrows.js";
import { add, byId, classes, setText } from "./dom.js";
import { guesses } from "./play.js";
import { judge } from "./review.js";
import { game } from "./server.js";
import { nameOf } from "./words.js";

const list = byId("moves");
/** The move that the list was last scrolled to. */
let shown;

/**
 * The buttons are reused, so that one with the focus keeps it.
 * @param {import("./server.js").Step[]} steps
 * @param {{at: number, isJudged: boolean, isQuestioned: boolean}} view The last says whether the
 *   board shows what should have been played instead of the next move.
 */
export function drawMoves(steps, { at, isJudged, isQuestioned }) {
  const chosen = isQuestioned ? at + 1 : at;
  const hadFocus = list.contains(document.activeElement);
  while (list.children.length >= steps.length) list.lastChild.remove();
  steps.slice(1).forEach((step, index) => {
    const previous = steps[index];
    const button = list.children[index]?.firstChild ?? addButton();
    const [ply, name, mark] = button.children;
    const verdict = isJudged ? judge(previous, step) : {};
    const remarks = (remark) => [guesses.has(step.position) && "guess", remark].filter(Boolean);
    setText(ply, `${step.ply}.`);
    setText(name, game.names[step.played]);
    setText(mark, remarks(verdict.text).join(", "));
    button.value = index + 1;
    button.dataset.side = previous.to_move;
    button.className = classes(verdict.kind, index >= chosen && "undone");
    button.ariaCurrent = index + 1 === chosen;
    const move = `${step.ply}. ${nameOf(previous.to_move)} ${name.textContent}`;
    button.ariaLabel = [move, ...remarks(verdict.spoken)].join(", ");
  });
  byId("unjudged").hidden = isJudged || steps.length === 1;
  const current = list.children[Math.max(chosen - 1, 0)]?.firstChild;
  if (current && current !== shown) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  shown = current;
  if (list.contains(document.activeElement)) return;
  setTabStop(list, current);
  if (hadFocus) current?.focus();
}

function addButton() {
  const button = add(add(list, "li"), "button");
  for (const part of ["ply", "name", "mark"]) add(button, "span", part);
  return button;
}
