// The list of a game file's winning sets. Pointing at one shows it on the board.

import { followArrows } from "./arrows.js";
import { add, byId } from "./dom.js";
import { game } from "./server.js";
import { nameOf } from "./words.js";

/** @param {(cells: number[]) => void} onPoint */
export function listSets(onPoint) {
  const [box, { x, o }] = [byId("sets"), game.sets];
  const areShared = JSON.stringify(x) === JSON.stringify(o);
  const lists = areShared ? [["Both", x]] : [[nameOf("x"), x], [nameOf("o"), o]];
  // There may be 50,000, so they wait until they are wanted.
  const fill = () => lists.forEach(([whose, sets]) => addList(box, whose, sets, onPoint));
  box.addEventListener("toggle", fill, { once: true });
  Object.assign(box, { hidden: false, open: !game.has_board });
}

function addList(box, whose, sets, onPoint) {
  const paragraph = add(box, "p", "", `${whose}:${sets.length === 0 ? " none" : ""}`);
  for (const set of sets) {
    paragraph.append(" ");
    const text = `{${set.map((cell) => game.coordinates[cell]).join(", ")}}`;
    const button = add(paragraph, "button", "", text);
    button.onpointerenter = button.onfocus = () => onPoint(set);
    button.onblur = () => onPoint([]);
    // A finger leaves as soon as it has tapped.
    button.onpointerleave = ({ pointerType }) => pointerType !== "touch" && onPoint([]);
    button.onclick = () => {
      onPoint(set);
      byId("board").scrollIntoView({ block: "nearest" });
    };
  }
  followArrows(paragraph);
}
