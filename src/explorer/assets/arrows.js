// Makes a group of buttons one tab stop, within which the arrows move as things lie on the screen.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} group */
export function followArrows(group) {
  setTabStop(group, group.querySelector("button"));
  group.addEventListener("focusin", ({ target }) => setTabStop(group, target));
  group.addEventListener("keydown", (event) => {
    if (!(event.key in DIRECTIONS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    neighbour(group, event.target, DIRECTIONS[event.key])?.focus();
  });
}

/** @param {HTMLElement} group @param {?Element} chosen */
export function setTabStop(group, chosen) {
  for (const button of group.querySelectorAll("button"))
    button.tabIndex = button === chosen ? 0 : -1;
}

/**
 * The nearest button that lies straight ahead.
 * @param {HTMLElement} group
 * @param {Element} from
 * @param {number[]} direction
 */
function neighbour(group, from, [right, down]) {
  const here = from.getBoundingClientRect();
  const ways = [...group.querySelectorAll("button")].map((button) => {
    const there = button.getBoundingClientRect();
    const x = there.x + there.width / 2 - (here.x + here.width / 2);
    const y = there.y + there.height / 2 - (here.y + here.height / 2);
    const isInLine = right
      ? Math.abs(y) < there.height / 2
      : Math.abs(x) < (here.width + there.width) / 2;
    return { button, isAhead: isInLine && x * right + y * down > 1, length: Math.hypot(x, y) };
  });
  return ways.filter(({ isAhead }) => isAhead).sort((a, b) => a.length - b.length)[0]?.button;
}
