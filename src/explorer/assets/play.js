// The game so far, and what the user and the computer do to it.

import { isLink, placeOfLink, readPlace, readSettings, writeAddress } from "./address.js";
import { answerOf, hasBestMove, isComplete, isOutOfTime, search } from "./answers.js";
import { tell } from "./messages.js";
import { bestCell, pickMove } from "./opponent.js";
import { review, skim } from "./review.js";
import { ask, game, pause } from "./server.js";

/** A new position waits this long for its hints, so that they do not flicker. */
const GRACE_MILLISECONDS = 50;
/** A reply comes no sooner, so that the eye can follow both moves. */
const REPLY_MILLISECONDS = 300;
/** The position on the board gets this long before the rest of the game gets a look. */
const HEAD_START_SECONDS = 0.3;

/** What becomes of the browser's history. */
const SAME_ENTRY = { isNewEntry: false };
const START = { position: "", cells: [] };

/** Each position of the game, also those that were undone. @type {import("./server.js").Step[]} */
export let steps = [];
export let at = 0;
export const settings = readSettings();
/** Whether the server could not answer for the position, as from a damaged book. */
export let hasFailed = false;
/** The positions that a guess of the computer has led to. @type {Set<string>} */
export const guesses = new Set();

/** Aborts every request for a position that has been left, which stops its search. */
let stay = new AbortController();
let actions = Promise.resolve();
let draw;

const cellsOf = (some) => some.slice(1).map(({ played }) => played);
export const isOpponents = (step) => step.to_move === settings.opponent && step.legal.length > 0;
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

/** @param {string} text A board, moves, a link, or nothing for the start. */
export const show = (text) => load(isLink(text) ? placeOfLink(text.trim()) : { ...START, position: text });

/** @param {number[]} cells A cell, or a column. */
export function choose(cells) {
  const cell = cells.find((cell) => steps[at].legal.includes(cell));
  if (isReplyDue() && !hasFailed) return tell("notice", "The computer is still thinking.");
  if (cell === undefined) return;
  if (isOpponents(steps[at])) {
    return tell("notice", "This is the computer’s turn. Undo and Redo lead to yours.");
  }
  // Playing the move that was undone keeps the rest of the game.
  if (steps[at + 1]?.played === cell) return goTo(indexAfter(1));
  if (steps[at + 3]) tell("notice", "This is a new line. The browser’s Back brings the old one back.");
  return play(cell);
}

/** Whether enough is known to take a step along the best line. */
export function canAdvance() {
  const [step, answer] = [steps[at], answerOf(steps[at])];
  if (!answer || step.legal.length === 0 || isOpponents(step)) return false;
  const isHopeless = answer.value === "loss" && (game.is_large || isOutOfTime(step));
  return hasBestMove(answer) || isHopeless || answer.moves.some(({ value }) => value === "win");
}

export async function advance() {
  if (canAdvance()) return choose([await bestCell(steps[at], stay.signal)]);
}

/**
 * Where undo (-1) or redo (1) leads. It passes over the turns of the computer.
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

/** @param {string} plays */
export function setPlayer(plays) {
  settings.plays = plays;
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
  goTo(index in steps ? index : steps.length - 1, entry);
}

/** @param {number} cell */
function play(cell, entry) {
  const cells = [...cellsOf(steps.slice(0, at + 1)), cell];
  return load({ position: steps[0].position, cells }, entry);
}

async function restore() {
  try {
    const place = readPlace();
    if (!place) {
      tell("warning", `The server now has another game, ${game.title}, so play starts afresh.`);
    } else if (isAmongSteps(place)) {
      // The entry may have been left while the computer thought, and it has replied since.
      const wasDue = place.at === place.cells.length && isOpponents(steps[place.at]);
      return goTo(wasDue && steps[place.at + 1] ? place.at + 1 : place.at, SAME_ENTRY);
    }
    await load(place ?? START, SAME_ENTRY);
  } catch (error) {
    if (report(error)) await load(START, SAME_ENTRY);
  }
}

/** @param {import("./address.js").Place} place */
function isAmongSteps({ position, cells, at: index }) {
  const isPlayed = (cell, ply) => cell === steps[ply + 1]?.played;
  return position === steps[0]?.position && index !== undefined && cells.every(isPlayed);
}

/** Solves the position on the board, and reviews the others of the game. */
async function analyse(how) {
  await search(steps[at], { ...how, isEnough: isComplete, limit: HEAD_START_SECONDS });
  await skim(steps, how);
  await search(steps[at], { ...how, isEnough: isComplete });
  await review(steps, how);
}

/** The reply takes over the entry of the user's move, so that Back leads to the user's turn. */
async function reply(how) {
  const picked = pickMove(steps[at], settings.plays, how);
  const [{ cell, isGuess }] = await Promise.all([picked, pause(REPLY_MILLISECONDS)]);
  enqueue(async () => {
    how.signal.throwIfAborted();
    await play(cell, SAME_ENTRY);
    if (!isGuess) return;
    if (guesses.size === 0) {
      tell("warning", "The search ran out of time, so the computer guessed. The list of moves marks each guess.");
    }
    guesses.add(steps[at].position);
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
