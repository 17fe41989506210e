// Questions to the server, which knows the rules. They wait for as long as it is away.

import { clearMessage, tell } from "./messages.js";

/**
 * @typedef {"x"|"o"} Side
 * @typedef {{position: string, ply: number, to_move: Side, played: ?number, legal: number[],
 *   winner: ?Side, deciding: number[]}} Step
 */

const ANOTHER_GAME = 409;
const RETRY_MILLISECONDS = 1000;
/** Beyond its search, a request may take this long. A dead tunnel never says that it is dead. */
const PATIENCE_SECONDS = 15;

/** The answer of `api/game`, once `connect` is done. */
export let game;
/** While the server is away, the wait for its return. @type {?Promise<void>} */
let comeback = null;
let onChange = () => {};

export const isLost = () => comeback !== null;

/** @param {() => void} listener Called when the server is lost, and when it is back. */
export async function connect(listener) {
  game = await ask("game");
  onChange = listener;
}

/** @param {string} route @param {Record<string, any>} query @param {AbortSignal} [signal] */
export async function ask(route, query = {}, signal) {
  for (;;) {
    const reply = await askOnce(route, query, signal);
    signal?.throwIfAborted();
    if (reply?.ok) return reply.body;
    if (reply) throw new Error(reply.body.error);
    await (comeback ?? lose());
  }
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Null if nothing answers, or only a proxy with a page of its own. */
async function askOnce(route, query, signal) {
  // Relative, so that it works under any prefix.
  const url = `api/${route}?${new URLSearchParams({ ...query, ...(game && { game: game.id }) })}`;
  const patience = AbortSignal.timeout(Math.ceil(1000 * (PATIENCE_SECONDS + (query.seconds ?? 0))));
  try {
    const response = await fetch(url, { signal: AbortSignal.any([patience, signal ?? patience]) });
    if (response.status === ANOTHER_GAME) return reload();
    const body = await response.json();
    // A server that was started again with more time may solve what the page has given up on.
    const hasOtherTimeout = game && body.timeout && body.timeout !== game.timeout;
    return hasOtherTimeout ? reload() : { ok: response.ok, body };
  } catch {
    return null;
  }
}

/** The answers on the page no longer hold, so nothing may go on. */
function reload() {
  location.reload();
  return new Promise(() => {});
}

function lose() {
  tell("error", "The server does not answer. Is `kinrow explore` still running? Trying again…");
  comeback = awaitComeback();
  onChange();
  return comeback;
}

async function awaitComeback() {
  do await pause(RETRY_MILLISECONDS);
  while (!(await askOnce("game", {})));
  comeback = null;
  clearMessage();
  onChange();
}
