// What the page says about a position and its moves.

import { answerOf, bestMoves, isKnown, isOutOfTime, lengthOf } from "./answers.js";
import { game } from "./server.js";

/** @typedef {import("./server.js").Step} Step */

/** More better moves than this are not named, as the board shows them. */
const MOST_NAMED = 3;

const byCoordinate = new Intl.Collator("en", { numeric: true }).compare;

/** @param {"x"|"o"} side */
export const nameOf = (side) =>
  (game.gravity ? { x: "Red", o: "Yellow" } : { x: "X", o: "O" })[side];

/** @param {"x"|"o"} side */
const otherSide = (side) => (side === "x" ? "o" : "x");

/** Each cell's `x`, `o`, `.` or `#`. @param {Step} step */
export const marksOf = (step) => step.position.replaceAll("/", "");

/** @param {Step} step @param {boolean} isThinking */
export function turnOf(step, isThinking) {
  if (isThinking) return `${nameOf(step.to_move)} is thinking…`;
  if (step.legal.length > 0) return `${nameOf(step.to_move)} to move`;
  return step.winner ? `${nameOf(step.winner)} has won` : "The game is drawn";
}

/** How a finished game was won. @param {Step} step */
export function reasonOf({ winner, deciding, to_move }) {
  if (!winner) return "";
  if (deciding.length === 0) return "The board has filled up";
  const cells = deciding.map((cell) => game.coordinates[cell]).sort(byCoordinate).join(" ");
  const maker = nameOf(otherSide(to_move));
  return winner === to_move ? `${maker} has made ${cells}, which loses` : `${maker} has made ${cells}`;
}

/** What is known of the game's end. @param {Step} step */
export function verdictOf(step) {
  const answer = answerOf(step);
  if (!answer || !isKnown(answer)) {
    return isOutOfTime(step) ? "Not solved within the time limit" : "Searching…";
  }
  if (answer.value === "draw") return "A draw under perfect play";
  const winner = nameOf(answer.value === "win" ? step.to_move : otherSide(step.to_move));
  const length = lengthOf(answer);
  if (length === null) return `${winner} can force a win`;
  const within = answer.distance === null ? "within" : "in";
  return `${winner} wins ${within} ${length} ${length === 1 ? "ply" : "plies"}`;
}

/** @param {Step} step @param {number} played The cell of a move that was worse than the best. */
export function adviceOf(step, played) {
  const better = bestMoves(answerOf(step)).filter(({ cell }) => cell !== played);
  const names = better.map(({ cell }) => game.names[cell]).sort(byCoordinate);
  const was = `${nameOf(step.to_move)} played ${game.names[played]}`;
  const areNamed = names.length > 0 && names.length <= MOST_NAMED;
  return areNamed ? `${was}; better was ${names.join(" or ")}` : `${was} here`;
}

/** What the drawing of the board adds to the rules. */
export function legend() {
  const edges = (side, colour) =>
    game.joins[side]?.includes(true) ? `${nameOf(side)} has the ${colour} edges. ` : "";
  const wraps = game.wraps.includes(true) ? "A line goes on across the dashed edges." : "";
  return (edges("x", "red") + edges("o", "green") + wraps).trim();
}
