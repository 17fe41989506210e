// What the searches have found so far, and what follows from it.

import { ask, game } from "./server.js";

/**
 * @typedef {import("./server.js").Step} Step
 * @typedef {"win"|"draw"|"loss"|"unknown"} Value
 * @typedef {{value: Value, distance: ?number, distance_at_most?: number}} Outcome
 * @typedef {Outcome & {cell: number}} Move
 * @typedef {Outcome & {moves: Move[]}} Answer
 */

// A search comes in growing pieces, so that the page can show what is found along the way. Each
// goes on from what the last one left in the server's cache.
export const FIRST_LOOK_SECONDS = 0.1;
const GROWTH = 3;
const LONGEST_GAME = 512;

/** By position. @type {Map<string, {answer: Answer, seconds: number}>} */
const found = new Map();

/** @param {Step} step @returns {Answer|undefined} */
export const answerOf = (step) => found.get(step.position)?.answer;
/** @param {Step} step */
const secondsOf = (step) => found.get(step.position)?.seconds ?? 0;
/** @param {Step} step */
export const isOutOfTime = (step) => secondsOf(step) >= game.timeout;
/** @param {Outcome} outcome */
export const isKnown = ({ value }) => value !== "unknown";
/** On a large board a win may come with only a bound. @param {Outcome} outcome @returns {?number} */
export const lengthOf = (outcome) => outcome.distance ?? outcome.distance_at_most ?? null;
/** Of a move. @param {Outcome} outcome */
export const losesAtOnce = ({ value, distance }) => value === "loss" && [1, 2].includes(distance);
/** A position may be solved before all its moves are. @param {Answer} answer */
export const isComplete = (answer) => answer.moves.every(isKnown);

/**
 * Searches until the answer `isEnough`, or the position has had `limit` seconds in all.
 * @param {Step} step
 * @param {{isEnough: (answer: Answer) => boolean, limit?: number, signal: AbortSignal,
 *   onNews: () => void}} how
 */
export async function search(step, { isEnough, limit = Infinity, signal, onNews }) {
  const { position } = step;
  const end = Math.min(limit, game.timeout);
  while (secondsOf(step) < end && !(answerOf(step) && isEnough(answerOf(step)))) {
    const seconds = Math.min(GROWTH * secondsOf(step) || FIRST_LOOK_SECONDS, end);
    const answer = await ask("position", { position, seconds: seconds - secondsOf(step) }, signal);
    found.set(position, { answer: merged(answerOf(step) ?? answer, answer), seconds });
    onNews();
  }
}

/**
 * A later piece may miss what an earlier one found.
 * @param {Answer} earlier
 * @param {Answer} later
 * @returns {Answer}
 */
function merged(earlier, later) {
  const detail = (it) => isKnown(it) + (lengthOf(it) !== null) + (it.distance !== null);
  const fuller = (a, b) => (detail(a) > detail(b) ? a : b);
  const moves = later.moves.map((move, index) => fuller(earlier.moves[index], move));
  const isExact = (move) => detail(move) === 3 || move.value === "draw";
  const [best] = moves.every(isExact) ? bestMoves({ moves }) : [];
  return { ...(best ?? fuller(earlier, later)), moves };
}

/** Higher is better: the winner hurries and the loser stalls. @param {Outcome} outcome */
function merit(outcome) {
  const haste = 2 - (lengthOf(outcome) ?? LONGEST_GAME) / LONGEST_GAME;
  return { win: haste, draw: 0, unknown: -0.5, loss: -haste }[outcome.value];
}

/** The best as far as is known. @param {{moves: Move[]}} answer */
export function bestMoves({ moves }) {
  const top = Math.max(...moves.map(merit));
  return moves.filter((move) => merit(move) === top);
}

/** @param {Move} move @param {Answer} answer */
export function isPerfect(move, answer) {
  if (answer.distance !== null && merit(move) === merit(answer)) return true;
  // A forced move needs no search: a quicker loss than the others' would be known.
  return answer.moves.every((other) => losesAtOnce(other) === (other !== move));
}

/** Whether there is no reason to wait for a better move. @param {Answer} answer */
export const hasBestMove = (answer) =>
  answer.moves.some((move) => isPerfect(move, answer) || (game.is_large && move.value === "win"));
