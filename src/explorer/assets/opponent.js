// The moves of the computer.

import { USUAL_PLAYER } from "./address.js";
import { FIRST_LOOK_SECONDS, answerOf, bestMoves, hasBestMove, search } from "./answers.js";
import { ask, game } from "./server.js";

/** @typedef {import("./server.js").Step} Step */

const anyOf = (items) => items[Math.floor(Math.random() * items.length)];

/**
 * The move of the player called `plays`, or a guess if its search runs out of time.
 * @param {Step} step @param {string} plays
 * @returns {Promise<{cell: number, isGuess: boolean}>}
 */
export async function pickMove(step, plays, how) {
  // The page can tell the quickest move from a part of the answer, and so need not wait for the rest.
  const isUsual = plays === USUAL_PLAYER;
  if (!isUsual) {
    const query = { position: step.position, plays, seconds: game.timeout };
    const choices = await ask("choices", query, how.signal);
    if (choices.length > 0) return { cell: anyOf(choices), isGuess: false };
  }
  await search(step, { ...how, isEnough: hasBestMove, limit: isUsual ? Infinity : FIRST_LOOK_SECONDS });
  const answer = answerOf(step);
  const isGuess = !hasBestMove(answer) && bestMoves(answer)[0].value !== "win";
  return { cell: await bestCell(step, how.signal), isGuess };
}

/**
 * One of the best moves as far as is known. Among open ones it takes the most promising.
 * @param {Step} step @param {AbortSignal} signal
 */
export async function bestCell(step, signal) {
  const best = bestMoves(answerOf(step));
  const cells = best.map(({ cell }) => cell);
  if (best[0].value !== "unknown" || cells.length === 1) return anyOf(cells);
  const promise = await ask("promise", { position: step.position }, signal);
  const most = Math.max(...cells.map((cell) => promise[cell]));
  // Sums in another order differ in their last digits.
  return anyOf(cells.filter((cell) => most - promise[cell] <= 1e-9 * Math.abs(most)));
}
