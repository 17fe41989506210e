// The explorer's page: it joins the controls to the game, and draws it.

import { followArrows } from "./arrows.js";
import { buildColumns } from "./columns.js";
import { add, byId, setText } from "./dom.js";
import { connectField, drawField, endTyping, typedText } from "./field.js";
import { buildGrid } from "./grid.js";
import { hintsOf } from "./hints.js";
import { clearMessage, tell } from "./messages.js";
import { drawMoves } from "./moves.js";
import * as play from "./play.js";
import { isFaulty } from "./review.js";
import { ask, connect, game, isLost } from "./server.js";
import { listSets } from "./sets.js";
import { adviceOf, legend, nameOf, reasonOf, turnOf, verdictOf } from "./words.js";

let drawBoard;
/** The cells of the winning set that the user points at. */
let pointed = [];

/** Without hints, a game is judged only once it is over. */
const isJudged = () => play.settings.hasHints || play.steps.at(-1).legal.length === 0;

/** Whether the move from `steps[index]` is marked, so that the board shows what was better. */
const isQuestioned = (index) =>
  isJudged() && index + 1 in play.steps && isFaulty(play.steps[index], play.steps[index + 1]);

function draw() {
  const { steps, at } = play;
  const { hasHints, opponent } = play.settings;
  const step = steps[at];
  if (!step) return;
  const questioned = isQuestioned(at) ? steps[at + 1].played : null;
  const showsHints = hasHints || questioned !== null;
  const isThinking = play.isReplyDue() && !play.hasFailed && !isLost();
  drawBoard(step, { hints: showsHints ? hintsOf(step) : new Map(), questioned, pointed });
  drawMoves(steps, { at, isJudged: isJudged(), isQuestioned: questioned !== null });
  drawField(steps.slice(0, at + 1));
  setText(byId("turn"), turnOf(step, isThinking));
  setText(byId("verdict"), secondLine(step, questioned));
  byId("turn").dataset.side = step.legal.length > 0 ? step.to_move : (step.winner ?? "");
  byId("board").ariaBusy = isThinking;
  // A button that is really disabled loses the focus.
  byId("undo").ariaDisabled = play.indexAfter(-1) === at;
  byId("redo").ariaDisabled = play.indexAfter(1) === at;
  byId("advance").ariaDisabled = !(showsHints && play.canAdvance());
  for (const button of byId("opponent").children) button.ariaPressed = button.value === opponent;
}

/** @param {import("./server.js").Step} step @param {?number} questioned */
function secondLine(step, questioned) {
  if (isLost()) return "Waiting for the server…";
  if (play.hasFailed) return "Stopped by an error";
  if (step.legal.length === 0) return reasonOf(step);
  if (questioned !== null) return adviceOf(step, questioned);
  return play.settings.hasHints ? verdictOf(step) : "";
}

/** Makes a handler of `action`. Nothing is stored up for a server that is away. */
function onUser(action) {
  return (argument) => {
    if (isLost()) return;
    clearMessage();
    play.enqueue(() => action(argument));
  };
}

/** The same for an action that leads to another position, which the field then shows. */
function onMove(action) {
  return onUser((argument) => {
    endTyping();
    return action(argument);
  });
}

/** A text that is refused stays in the field, to be mended. @param {string} text */
async function showText(text) {
  await play.show(text);
  endTyping();
  drawField(play.steps.slice(0, play.at + 1));
}

async function copyLink() {
  if (typedText() !== null) await showText(typedText());
  try {
    await navigator.clipboard.writeText(location.href);
    tell("notice", "The link is copied.");
  } catch {
    tell("warning", "The browser does not let this page copy. The link is in the address bar.");
  }
}

/** A marked move is first shown from before, with what was better. @param {number} index */
function showMove(index) {
  // A move that was still on its way may have cut the game short since the click.
  if (!(index in play.steps)) return;
  play.goTo(isQuestioned(index - 1) && play.at !== index - 1 ? index - 1 : index);
  byId("play").scrollIntoView({ block: "nearest" });
}

function connectPlayers() {
  const [choice, { plays }] = [byId("plays"), play.settings];
  if (![...choice.options].some(({ value }) => value === plays)) add(choice, "option", "", plays);
  choice.value = plays;
  choice.onchange = onUser(() => play.setPlayer(choice.value));
  for (const button of byId("opponent").children) {
    if (button.value) button.textContent = nameOf(button.value);
    button.onclick = onUser(() => play.setOpponent(button.value));
  }
}

function connectControls() {
  byId("undo").onclick = onMove(() => play.goTo(play.indexAfter(-1)));
  byId("redo").onclick = onMove(() => play.goTo(play.indexAfter(1)));
  byId("restart").onclick = onMove(() => play.show(""));
  byId("advance").onclick = onMove(({ target }) => target.ariaDisabled === "true" || play.advance());
  byId("moves").onclick = onMove(({ target }) => showMove(Number(target.closest("button")?.value)));
  byId("hints").checked = play.settings.hasHints;
  byId("hints").onchange = ({ target }) => play.enqueue(() => play.setHints(target.checked));
  byId("share").onclick = onUser(copyLink);
  connectField(onUser(showText));
  addEventListener("popstate", () => {
    endTyping();
    if (!isLost()) clearMessage();
  });
  // The user may be coming back from starting the server with another game or time limit.
  addEventListener("focus", () => ask("game"));
}

function connectKeys() {
  for (const group of ["board", "opponent", "moves"].map(byId)) followArrows(group);
  document.onkeydown = (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (["position", "plays"].includes(target.id) || ctrlKey || metaKey || altKey) return;
    document.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`)?.click();
    if (key.startsWith("Arrow") && target === document.body) {
      event.preventDefault();
      byId("board").querySelector("[tabindex='0']").focus();
    }
  };
}

function describeGame() {
  document.title = `kinrow ${game.title}`;
  document.body.classList.toggle("gravity", game.gravity);
  document.body.classList.toggle("large-board", game.is_large);
  byId("board").classList.toggle("wraps-down", game.wraps[0]);
  byId("board").classList.toggle("wraps-across", game.wraps[1]);
  byId("game").textContent = game.title;
  byId("rules").textContent = [game.about ?? game.rules, legend()].join(" ").trim();
  byId("exact-rules").textContent = game.about ? game.rules : "";
}

await connect(draw);
describeGame();
drawBoard = (game.gravity ? buildColumns : buildGrid)(byId("board"), onMove(play.choose));
if (game.sets) {
  listSets((cells) => {
    pointed = cells;
    draw();
  });
}
connectPlayers();
connectControls();
connectKeys();
play.followAddress(draw);
