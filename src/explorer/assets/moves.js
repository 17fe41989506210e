// The list of the moves so far, each marked if it lost value.

import { answerOf, valuesAround } from "./answers.js";
import { setTabStop } from "./arrows.js";
import { add, byId, classes, setText } from "./dom.js";
import { game } from "./server.js";
import { nameOf } from "./words.js";

const list = byId("moves");

/**
 * The buttons are reused, so that one with the focus keeps it.
 * @param {import("./server.js").Step[]} steps @param {number} at @param {boolean} hasHints
 */
export function drawMoves(steps, at, hasHints) {
  const hadFocus = list.contains(document.activeElement);
  while (list.children.length >= steps.length) list.lastChild.remove();
  steps.slice(1).forEach((step, index) => {
    const previous = steps[index];
    const button = list.children[index]?.firstChild ?? addButton();
    const [ply, name, mark] = button.children;
    const loss = hasHints && answerOf(previous) ? lossOf(...valuesAround(previous, step)) : {};
    setText(ply, `${step.ply}.`);
    setText(name, game.names[step.played]);
    setText(mark, loss.text ?? "");
    button.value = index + 1;
    button.dataset.side = previous.to_move;
    button.className = classes(loss.className, index >= at && "undone");
    button.ariaCurrent = index + 1 === at;
    const move = `${nameOf(previous.to_move)} ${name.textContent}`;
    button.ariaLabel = `${step.ply}. ${move}${loss.spoken ?? ""}`;
  });
  const current = list.children[Math.max(at - 1, 0)]?.firstChild;
  if (list.contains(document.activeElement)) return;
  setTabStop(list, current);
  if (hadFocus) current?.focus();
}

function addButton() {
  const button = add(add(list, "li"), "button");
  for (const part of ["ply", "name", "mark"]) add(button, "span", part);
  return button;
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {{className?: string, text?: string, spoken?: string}}
 */
function lossOf(before, after) {
  if ([before, after].includes("unknown")) return { text: "unsolved", spoken: ", unsolved" };
  if (before === after) return {};
  return {
    className: "mistake",
    text: `${before} → ${after}`,
    spoken: `, turns a ${before} into a ${after}`,
  };
}
