// The page's address and its entry in the browser's history, which hold all of its state:
// `?position=BOARD&moves=4+0&hints=off&opponent=o`. The entry also has the moves that were undone.

import { game } from "./server.js";

/**
 * The first `at` of a place's cells have been played, or else all of them.
 * @typedef {{position: string, cells: (number|string)[], at?: number}} Place
 * @typedef {{hasHints: boolean, opponent: string}} Settings
 */

/** Null if the entry is of a game that the server had earlier. @returns {?Place} */
export function readPlace() {
  if (history.state) return history.state.game === game.id ? history.state.place : null;
  const query = new URLSearchParams(location.search);
  return { position: query.get("position") ?? "", cells: query.get("moves")?.split(" ") ?? [] };
}

/** @returns {Settings} */
export function readSettings() {
  const query = new URLSearchParams(location.search);
  const opponent = ["x", "o"].find((side) => side === query.get("opponent")) ?? "";
  return { hasHints: query.get("hints") !== "off", opponent };
}

/** @param {Place} place @param {Settings} settings @param {boolean} isNewEntry */
export function writeAddress(place, { hasHints, opponent }, isNewEntry) {
  const parts = {
    position: place.position === game.start ? "" : place.position,
    moves: place.cells.slice(0, place.at).join(" "),
    hints: hasHints ? "" : "off",
    opponent,
  };
  const url = new URL(location.href);
  const query = new URLSearchParams(Object.entries(parts).filter(([, text]) => text));
  url.search = query.toString().replaceAll("%2F", "/");
  const write = isNewEntry && url.href !== location.href ? "pushState" : "replaceState";
  history[write]({ game: game.id, place }, "", url);
}
