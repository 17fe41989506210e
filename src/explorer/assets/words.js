// What the page says about a position and its moves.

import { answerOf, isKnown, isOutOfTime, isPerfect } from "./answers.js";
import { game } from "./server.js";

/**
 * @typedef {import("./server.js").Step} Step
 * @typedef {{cell: number, className: string, text: string, spoken: string}} Hint
 */

/** @param {"x"|"o"} side */
export const nameOf = (side) =>
  (game.gravity ? { x: "Red", o: "Yellow" } : { x: "X", o: "O" })[side];

/** @param {"x"|"o"} side */
const otherSide = (side) => (side === "x" ? "o" : "x");

/** Each cell's `x`, `o`, `.` or `#`. @param {Step} step */
export const marksOf = (step) => step.position.replaceAll("/", "");

/** @param {Step} step */
export function turnOf(step) {
  if (step.legal.length > 0) return `${nameOf(step.to_move)} to move`;
  return step.winner ? `${nameOf(step.winner)} has won` : "The game is drawn";
}

/** How a finished game was won, if not by a line of the winner's. @param {Step} step */
export function reasonOf({ winner, deciding, to_move }) {
  if (!winner) return "";
  if (deciding.length === 0) return "The board has filled up";
  return winner === to_move ? `${nameOf(otherSide(winner))} has made a line, which loses` : "";
}

/** What is known of the game's end. @param {Step} step */
export function verdictOf(step) {
  const answer = answerOf(step);
  if (!answer || !isKnown(answer)) {
    return isOutOfTime(step) ? "Not solved within the time limit" : "Searching…";
  }
  if (answer.value === "draw") return "A draw under perfect play";
  const winner = nameOf(answer.value === "win" ? step.to_move : otherSide(step.to_move));
  if (answer.distance === null) return `${winner} can force a win`;
  return `${winner} wins in ${answer.distance} ${answer.distance === 1 ? "ply" : "plies"}`;
}

/** One for each move, once there is an answer. @param {Step} step @returns {Hint[]} */
export function hintsOf(step) {
  const answer = answerOf(step);
  const open = isOutOfTime(step)
    ? { text: "?", spoken: "not solved" }
    : { text: "…", spoken: "searching" };
  return (answer?.moves ?? []).map((move) => {
    const { cell, value, distance } = move;
    const known = value === "draw" ? ["draw"] : [value, `in ${distance}`];
    const { text, spoken } = isKnown(move)
      ? { text: known.join("\n"), spoken: known.join(" ") }
      : open;
    if (!isPerfect(move, answer)) return { cell, className: value, text, spoken };
    return { cell, className: `${value} best`, text, spoken: `${spoken}, perfect play` };
  });
}
