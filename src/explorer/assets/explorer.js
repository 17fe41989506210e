// The explorer's page: it joins the controls to the game, and draws it.

import { followArrows } from "./arrows.js";
import { buildColumns } from "./columns.js";
import { add, byId, setText } from "./dom.js";
import { connectField, drawField, endTyping } from "./field.js";
import { buildGrid } from "./grid.js";
import { clearMessage, tell } from "./messages.js";
import { drawMoves } from "./moves.js";
import * as play from "./play.js";
import { ask, connect, game, isLost } from "./server.js";
import { hintsOf, nameOf, reasonOf, turnOf, verdictOf } from "./words.js";

let drawBoard;

function draw() {
  const { steps, at } = play;
  const { hasHints, opponent } = play.settings;
  const step = steps[at];
  if (!step) return;
  drawBoard(step, hasHints ? hintsOf(step) : []);
  drawMoves(steps, at, hasHints);
  drawField(steps.slice(0, at + 1));
  setText(byId("turn"), turnOf(step));
  setText(byId("verdict"), secondLine(step));
  byId("turn").dataset.side = step.legal.length > 0 ? step.to_move : (step.winner ?? "");
  // A button that is really disabled loses the focus.
  byId("undo").ariaDisabled = play.indexAfter(-1) === at;
  byId("redo").ariaDisabled = play.indexAfter(1) === at;
  for (const button of byId("opponent").children) button.ariaPressed = button.value === opponent;
}

/** @param {import("./server.js").Step} step */
function secondLine(step) {
  if (isLost()) return "Waiting for the server…";
  if (play.hasFailed) return "Stopped by an error";
  if (step.legal.length === 0) return reasonOf(step);
  if (play.settings.hasHints) return verdictOf(step);
  return play.isReplyDue() ? "Thinking…" : "";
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
  drawField(play.steps);
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    tell("notice", "The link is copied.");
  } catch {
    tell("warning", "The browser does not let this page copy. The link is in the address bar.");
  }
}

function connectControls() {
  byId("undo").onclick = onMove(() => play.goTo(play.indexAfter(-1)));
  byId("redo").onclick = onMove(() => play.goTo(play.indexAfter(1)));
  byId("restart").onclick = onMove(() => play.show(""));
  byId("moves").onclick = onMove(({ target }) => {
    const index = Number(target.closest("button")?.value);
    // A move that was still on its way may have cut the game short since the click.
    if (index in play.steps) play.goTo(index);
  });
  byId("hints").checked = play.settings.hasHints;
  byId("hints").onchange = ({ target }) => play.enqueue(() => play.setHints(target.checked));
  for (const button of byId("opponent").children) {
    if (button.value) button.textContent = nameOf(button.value);
    button.onclick = onUser(() => play.setOpponent(button.value));
  }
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
  document.onkeydown = ({ key, target, ctrlKey, metaKey, altKey }) => {
    if (target.id === "position" || ctrlKey || metaKey || altKey) return;
    document.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`)?.click();
    const isSideways = ["ArrowLeft", "ArrowRight"].includes(key);
    if (isSideways && target === document.body)
      byId("board").querySelector("[tabindex='0']").focus();
  };
}

function describeGame() {
  const name = game.game === "6x7k4-gravity" ? "Connect Four" : game.game;
  document.title = `kinrow ${name}`;
  document.body.classList.toggle("gravity", game.gravity);
  byId("game").textContent = name;
  byId("rules").textContent = game.rules;
}

function listSets() {
  const spell = (set) => `{${set.map((cell) => game.names[cell]).join(", ")}}`;
  const [x, o] = [game.sets.x, game.sets.o].map((sets) => sets.map(spell).join(" ") || "none");
  for (const text of x === o ? [`Both: ${x}`] : [`X: ${x}`, `O: ${o}`])
    add(byId("sets"), "p", "", text);
  Object.assign(byId("sets"), { hidden: false, open: !game.has_board });
}

await connect(draw);
describeGame();
if (game.sets) listSets();
drawBoard = (game.gravity ? buildColumns : buildGrid)(byId("board"), onMove(play.choose));
connectControls();
connectKeys();
play.followAddress(draw);
