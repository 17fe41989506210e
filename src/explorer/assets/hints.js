// What the board says about each move.

import { answerOf, isKnown, isOutOfTime, isPerfect, lengthOf } from "./answers.js";
import { game } from "./server.js";

/**
 * @typedef {import("./server.js").Step} Step
 * @typedef {import("./answers.js").Move} Move
 * @typedef {{className: string, text: string, spoken: string}} Hint
 */

/** By cell, once there is an answer. @param {Step} step @returns {Map<number, Hint>} */
export function hintsOf(step) {
  const answer = answerOf(step) ?? { moves: [] };
  const areMost = (test) => 2 * answer.moves.filter(test).length > answer.moves.length;
  const isMostlyLost = areMost(({ value }) => value === "loss");
  const isDefending =
    isMostlyLost &&
    !answer.moves.some(({ value }) => value === "win") &&
    !areMost((move) => isPerfect(move, answer));
  const hint = (move) => {
    const isBest = isPerfect(move, answer);
    const full = inFull(move, isBest, isOutOfTime(step));
    return game.is_large ? inBrief(move, full, { isBest, isMostlyLost, isDefending }) : full;
  };
  return new Map(answer.moves.map((move) => [move.cell, hint(move)]));
}

/** @param {Move} move @param {boolean} isBest @param {boolean} isLate @returns {Hint} */
function inFull(move, isBest, isLate) {
  const { value } = move;
  const [className, praise] = isBest ? [`${value} best`, ", perfect play"] : [value, ""];
  if (!isKnown(move) && !isBest) {
    return { className, text: isLate ? "?" : "…", spoken: isLate ? "not solved" : "searching" };
  }
  const length = `${move.distance === null ? "within" : "in"} ${lengthOf(move)}`;
  const hasLength = value !== "draw" && lengthOf(move) !== null;
  const words = !isKnown(move) ? ["only", "move"] : hasLength ? [value, length] : [value];
  return { className, text: words.join("\n"), spoken: words.join(" ") + praise };
}

/**
 * A large board marks only the few moves that differ from the rest.
 * @param {Move} move @param {Hint} full @returns {Hint}
 */
function inBrief(move, { className, spoken }, { isBest, isMostlyLost, isDefending }) {
  if (move.value === "win") return { className, spoken, text: String(lengthOf(move) ?? "✓") };
  if (move.value === "draw") return { className, spoken, text: "=" };
  if (isDefending && (isBest || !isKnown(move))) {
    return { className: "forced", text: "!", spoken: isBest ? spoken : "a forced reply" };
  }
  return { className: move.value === "loss" && !isMostlyLost ? "loss" : "", text: "", spoken };
}
