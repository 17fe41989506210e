// The game so far, and what the user and perfect play do to it.

import { readPlace, readSettings, writeAddress } from "./address.js";
import {
  FIRST_LOOK_SECONDS,
  answerOf,
  bestMoves,
  isComplete,
  isKnown,
  isPerfect,
  search,
} from "./answers.js";
import { tell } from "./messages.js";
import { ask, game, pause } from "./server.js";

/** A new position waits this long for its hints, so that they do not flicker. */
const GRACE_MILLISECONDS = 50;
/** A reply comes no sooner, so that the eye can follow both moves. */
const REPLY_MILLISECONDS = 300;
/** What an earlier position gets, to judge the move that was made in it. */
const REVIEW_SECONDS = 1;

/** What becomes of the browser's history. */
const SAME_ENTRY = { isNewEntry: false };
const START = { position: "", cells: [] };

/** Each position of the game, also those that were undone. @type {import("./server.js").Step[]} */
export let steps = [];
export let at = 0;
export const settings = readSettings();
/** Whether the server could not answer for the position, as from a damaged book. */
export let hasFailed = false;

/** Aborts every request for a position that has been left, which stops its search. */
let stay = new AbortController();
let actions = Promise.resolve();
let draw;

const cellsOf = (some) => some.slice(1).map(({ played }) => played);
const isOpponents = (step) => step.to_move === settings.opponent && step.legal.length > 0;
/** Not while the user looks back over the game. */
export const isReplyDue = () => at === steps.length - 1 && isOpponents(steps[at]);

/**
 * Actions run one after another, so each of several quick moves sees the one before.
 * @param {() => unknown} action
 */
export function enqueue(action) {
  actions = actions.then(action).catch(report);
}

/**
 * Shows what the address says, now and after each Back and Forward.
 * @param {() => void} onChange
 */
export function followAddress(onChange) {
  draw = onChange;
  enqueue(restore);
  addEventListener("popstate", () => {
    leave();
    enqueue(restore);
  });
}

/** Shows `steps[index]`, and sets the searches to work on it. @param {number} index */
export function goTo(index, { isNewEntry = true } = {}) {
  leave();
  [at, hasFailed] = [index, false];
  remember(isNewEntry);
  if (answerOf(steps[at])) draw();
  else setTimeout(draw, GRACE_MILLISECONDS);
  (isReplyDue() ? reply : analyse)({ signal: stay.signal, onNews: draw }).catch((error) => {
    hasFailed ||= report(error);
    draw();
  });
}

/** @param {string} position A board, moves, or nothing for the start. */
export const show = (position) => load({ ...START, position });

/** @param {number[]} cells A cell, or a column. */
export function choose(cells) {
  const cell = cells.find((cell) => steps[at].legal.includes(cell));
  if (cell === undefined || isReplyDue()) return;
  // Playing the move that was undone keeps the rest of the game, unless perfect play has a say.
  return steps[at + 1]?.played === cell && !settings.opponent ? goTo(at + 1) : play(cell);
}

/**
 * Where undo (-1) or redo (1) leads. It passes over the turns of perfect play.
 * @param {number} direction
 */
export function indexAfter(direction) {
  const next = at + direction;
  if (!steps[next]) return at;
  if (!isOpponents(steps[next])) return next;
  return steps[next + direction] ? next + direction : Math.max(at, next);
}

/** @param {boolean} hasHints */
export function setHints(hasHints) {
  settings.hasHints = hasHints;
  remember(false);
  draw();
}

/** @param {string} side */
export function setOpponent(side) {
  settings.opponent = side;
  if (isOpponents(steps[at])) steps = steps.slice(0, at + 1);
  goTo(at, SAME_ENTRY);
}

function leave() {
  stay.abort();
  stay = new AbortController();
}

/** @param {boolean} isNewEntry */
function remember(isNewEntry) {
  writeAddress({ position: steps[0].position, cells: cellsOf(steps), at }, settings, isNewEntry);
}

/** @param {import("./address.js").Place} place */
async function load({ position, cells, at: index }, entry) {
  steps = await ask("steps", { position, moves: cells.join(" ") }, stay.signal);
  goTo(index ?? steps.length - 1, entry);
}

/** @param {number} cell */
function play(cell, entry) {
  const cells = [...cellsOf(steps.slice(0, at + 1)), cell];
  return load({ position: steps[0].position, cells }, entry);
}

async function restore() {
  const place = readPlace();
  if (!place) {
    tell("warning", `The server now has another game, ${game.game}, so play starts afresh.`);
  } else if (isAmongSteps(place)) {
    return goTo(place.at, SAME_ENTRY);
  }
  await load(place ?? START, SAME_ENTRY).catch((error) => {
    if (report(error)) return load(START, SAME_ENTRY);
  });
}

/** @param {import("./address.js").Place} place */
function isAmongSteps({ position, cells, at: index }) {
  const played = cells.slice(0, index);
  return (
    position === steps[0]?.position &&
    index !== undefined &&
    played.every((cell, ply) => cell === steps[ply + 1]?.played)
  );
}

/** Solves the position on the board, and then the others of the game, from the last. */
async function analyse(how) {
  await search(steps[at], { ...how, isEnough: isComplete });
  let limit = REVIEW_SECONDS;
  for (const step of steps.toReversed()) {
    await search(step, { ...how, isEnough: isKnown, limit });
    // Earlier positions are harder still, unless the book has them.
    if (!isKnown(answerOf(step))) limit = FIRST_LOOK_SECONDS;
  }
}

/** The reply takes over the entry of the user's move, so that Back leads to the user's turn. */
async function reply(how) {
  const isEnough = (answer) => answer.moves.some((move) => isPerfect(move, answer));
  await Promise.all([search(steps[at], { ...how, isEnough }), pause(REPLY_MILLISECONDS)]);
  enqueue(() => {
    how.signal.throwIfAborted();
    const answer = answerOf(steps[at]);
    const best = bestMoves(answer);
    if (!isEnough(answer) && best[0].value !== "win") {
      tell("warning", "The search ran out of time, so this reply may not be perfect.");
    }
    return play(best[Math.floor(Math.random() * best.length)].cell, SAME_ENTRY);
  });
}

/**
 * Shows a real error. The end of a request for a position that was left is none.
 * @param {Error} error
 * @returns {boolean} Whether it was real.
 */
function report(error) {
  const isReal = error.name !== "AbortError";
  if (isReal) tell("error", error.message);
  return isReal;
}
