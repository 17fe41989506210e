// The page's address and its entry in the browser's history, which hold all of its state:
// `?game=3x3k3&position=BOARD&moves=4+0&at=1&hints=off&opponent=o&plays=random`.

import { game } from "./server.js";

/**
 * The first `at` of a place's cells have been played, or else all of them.
 * @typedef {{position: string, cells: (number|string)[], at?: number}} Place
 * @typedef {{hasHints: boolean, opponent: string, plays: string}} Settings
 */

export const USUAL_PLAYER = "fastest";

/** Null if the entry is of a game that the server had earlier. @returns {?Place} */
export function readPlace() {
  if (history.state) return history.state.game === game.id ? history.state.place : null;
  return placeOfLink(location.search);
}

/** @param {string} text */
export const isLink = (text) => /^https?:|[?&](game|position|moves)=/.test(text);

/** Fails if the link was made for another game. @param {string} link @returns {Place} */
export function placeOfLink(link) {
  const query = new URLSearchParams(/\?([^#]*)/.exec(link)?.[1]);
  const name = query.get("game") ?? game.game;
  if (name !== game.game || (query.get("id") ?? game.id) !== game.id) {
    const other = name === game.game ? `another game called \`${name}\`` : `\`${name}\``;
    throw new Error(
      `That link is for ${other}, but this server has ${game.title}. ` +
        "Start `kinrow explore` with that game.",
    );
  }
  return {
    position: query.get("position") ?? "",
    cells: query.get("moves")?.split(" ") ?? [],
    at: query.has("at") ? Number(query.get("at")) : undefined,
  };
}

/** @returns {Settings} */
export function readSettings() {
  const query = new URLSearchParams(location.search);
  const opponent = ["x", "o"].find((side) => side === query.get("opponent")) ?? "";
  const plays = query.get("plays") || USUAL_PLAYER;
  return { hasHints: query.get("hints") !== "off", opponent, plays };
}

/** @param {Place} place @param {Settings} settings @param {boolean} isNewEntry */
export function writeAddress(place, { hasHints, opponent, plays }, isNewEntry) {
  const parts = {
    game: game.game,
    // A game file's name does not say what is in it.
    id: game.sets ? game.id : "",
    position: place.position === game.start && game.start_ply === 0 ? "" : place.position,
    moves: place.cells.join(" "),
    at: place.at < place.cells.length ? String(place.at) : "",
    hints: hasHints ? "" : "off",
    opponent,
    plays: plays === USUAL_PLAYER ? "" : plays,
  };
  const url = new URL(location.href);
  const query = new URLSearchParams(Object.entries(parts).filter(([, text]) => text));
  url.search = query.toString().replaceAll("%2F", "/").replaceAll("%3A", ":");
  const write = isNewEntry && url.href !== location.href ? "pushState" : "replaceState";
  history[write]({ game: game.id, place }, "", url);
}
