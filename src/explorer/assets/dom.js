// Text from the user or the server goes through textContent and value, and never becomes markup.

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/** Appends a new element. @param {Element} parent @param {string} tag @returns {HTMLElement} */
export function add(parent, tag, className = "", text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  return parent.appendChild(element);
}

/**
 * Leaves the same text alone, which a screen reader would read again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {...(string|false|null|undefined)} names @returns {string} */
export const classes = (...names) => names.filter(Boolean).join(" ");
