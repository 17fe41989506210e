// Judges the moves of a game.

import { FIRST_LOOK_SECONDS, answerOf, isKnown, lengthOf, losesAtOnce, search } from "./answers.js";

/**
 * @typedef {import("./server.js").Step} Step
 * @typedef {import("./answers.js").Outcome} Outcome
 * @typedef {{kind: ""|"pending"|"unsolved"|"slip"|"mistake", text: string, spoken: string}} Verdict
 */

/** What an earlier position gets, to judge the move that was made in it. */
const REVIEW_SECONDS = 1;
/** A slip changes the length of the game by at least so many plies, and by half. */
const LEAST_SLIP = 4;

const UNKNOWN = { value: "unknown", distance: null };
const TURNED = { win: "loss", draw: "draw", loss: "win" };
const SOUND = { kind: "", text: "", spoken: "" };
const PENDING = { kind: "pending", text: "…", spoken: "not yet reviewed" };
const UNSOLVED = { kind: "unsolved", text: "unsolved", spoken: "unsolved" };

/** The positions that have had all the time that they will get. @type {Set<string>} */
const reviewed = new Set();

/** @param {Outcome} outcome */
const isSettled = (outcome) => outcome.value === "draw" || lengthOf(outcome) !== null;

/** A quick look at each position, from the last, which finds the gross mistakes. @param {Step[]} steps */
export async function skim(steps, how) {
  for (const step of steps.toReversed()) {
    await search(step, { ...how, isEnough: isSettled, limit: FIRST_LOOK_SECONDS });
  }
}

/** @param {Step[]} steps */
export async function review(steps, how) {
  let limit = REVIEW_SECONDS;
  for (const step of steps.toReversed()) {
    await search(step, { ...how, isEnough: isSettled, limit });
    // Earlier positions are harder still, unless the book has them.
    if (!isKnown(answerOf(step))) limit = FIRST_LOOK_SECONDS;
    reviewed.add(step.position);
  }
  how.onNews();
}

/** Of the move that led to `step`. @param {Step} previous @param {Step} step @returns {Verdict} */
export function judge(previous, step) {
  const [before, after] = [answerOf(previous) ?? UNKNOWN, outcomeOfMove(previous, step)];
  if (isKnown(before) && isKnown(after) && before.value !== after.value) {
    const spoken = `turns a ${before.value} into a ${after.value}`;
    return { kind: "mistake", text: `${before.value} → ${after.value}`, spoken };
  }
  if (answerOf(previous) && !isKnown(before) && after.value === "loss") {
    const isAtOnce = losesAtOnce(after);
    const text = isAtOnce ? "loses at once" : "loses";
    return { kind: isAtOnce ? "mistake" : "slip", text, spoken: text };
  }
  if (isSettled(before) && isSettled(after)) return slipBetween(before, after);
  if (!reviewed.has(previous.position)) return PENDING;
  const isSound = after.value === "win" || before.value === "loss" || before.value === after.value;
  return isSound && (isKnown(before) || isKnown(after)) ? SOUND : UNSOLVED;
}

/** Whether a better move than the one that led to `step` is worth showing. */
export const isFaulty = (previous, step) => ["slip", "mistake"].includes(judge(previous, step).kind);

/** @param {Outcome} before @param {Outcome} after @returns {Verdict} */
function slipBetween({ value, distance: best }, { distance: played }) {
  if (value === "draw" || best === null || played === null) return SOUND;
  if (Math.abs(best - played) < Math.max(LEAST_SLIP, Math.min(best, played) / 2)) return SOUND;
  const spoken = `turns a ${value} in ${best} into a ${value} in ${played}`;
  return { kind: "slip", text: `${value} in ${best} → ${played}`, spoken };
}

/** For its player. @param {Step} previous @param {Step} step @returns {Outcome} */
function outcomeOfMove(previous, step) {
  const own = answerOf(previous)?.moves.find(({ cell }) => cell === step.played) ?? UNKNOWN;
  const next = answerOf(step) ?? UNKNOWN;
  if (own.distance !== null || !isKnown(next)) return own;
  const later = (plies) => (plies === null ? null : plies + 1);
  const [distance, distance_at_most] = [next.distance, lengthOf(next)].map(later);
  return { value: TURNED[next.value], distance, distance_at_most };
}
