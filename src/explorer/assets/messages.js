// One message at a time. It floats over the page, so it is always in sight and moves nothing.

import { add, byId } from "./dom.js";

const NOTICE_MILLISECONDS = 5000;
/** Text in backticks, which may be a user's and have backticks of its own. */
const QUOTED = /(?<!\w)`(.*?)`(?![\w`])/;
const box = byId("message");
const paragraph = box.querySelector("p");
let timer;

/**
 * A notice goes by itself. Text in backticks is set as code.
 * @param {"notice"|"warning"|"error"} kind
 * @param {string} text
 */
export function tell(kind, text) {
  clearMessage();
  text.split(QUOTED).forEach((part, index) => add(paragraph, index % 2 ? "code" : "span", "", part));
  box.className = kind;
  if (kind === "notice") timer = setTimeout(clearMessage, NOTICE_MILLISECONDS);
}

export function clearMessage() {
  clearTimeout(timer);
  box.className = "";
  paragraph.replaceChildren();
}

byId("dismiss").onclick = clearMessage;
