// What the searches have found so far, and what follows from it.

import { ask, game } from "./server.js";

/**
 * @typedef {import("./server.js").Step} Step
 * @typedef {"win"|"draw"|"loss"|"unknown"} Value
 * @typedef {{value: Value, distance: ?number}} Outcome
 * @typedef {Outcome & {cell: number}} Move
 * @typedef {Outcome & {moves: Move[]}} Answer
 */

// A search comes in growing pieces, so that the page can show what is found along the way. Each
// goes on from what the last one left in the server's cache.
export const FIRST_LOOK_SECONDS = 0.1;
const GROWTH = 3;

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
  const fuller = (a, b) => (a.distance !== null || !isKnown(b) ? a : b);
  const moves = later.moves.map((move, index) => fuller(earlier.moves[index], move));
  const [best] = moves.every(isKnown) ? bestMoves({ moves }) : [];
  const { value, distance } = best ?? fuller(earlier, later);
  return { value, distance, moves };
}

/** Higher is better: the winner hurries and the loser stalls. @param {Outcome} outcome */
function merit({ value, distance }) {
  return { win: 100 - distance, draw: 0, unknown: -1, loss: distance - 100 }[value];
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
  const losesAtOnce = ({ value, distance }) => value === "loss" && distance <= 2;
  return !isKnown(move) && answer.moves.every((other) => other === move || losesAtOnce(other));
}

/**
 * The mover's value before and after the move that led to `step`.
 * @param {Step} previous @param {Step} step @returns {[Value, Value]}
 */
export function valuesAround(previous, step) {
  const before = answerOf(previous)?.value ?? "unknown";
  const move = answerOf(previous)?.moves.find(({ cell }) => cell === step.played);
  const turned = { win: "loss", draw: "draw", loss: "win" }[answerOf(step)?.value];
  const after = before === "loss" ? "loss" : (turned ?? move?.value ?? "unknown");
  return [after === "win" ? "win" : before, after];
}
