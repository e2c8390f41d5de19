/** Typed access to the page. */

/**
 * The first element that matches, which the templates promise is there.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function one(selector, type, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T[]}
 */
export function all(selector, type, root = document) {
  return [...root.querySelectorAll(selector)].flatMap((found) =>
    found instanceof type ? [found] : [],
  );
}

/**
 * The nearest element around `target` that matches.
 * @param {EventTarget | null} target
 * @param {string} selector
 */
export function around(target, selector) {
  const found = target instanceof Element ? target.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}

/**
 * Runs `action` at each click on a control marked `data-action="name"`, whenever it was added.
 * @param {string} name
 * @param {(control: HTMLElement) => void} action
 */
export function onAction(name, action) {
  document.addEventListener("click", (event) => {
    const control = around(event.target, `[data-action="${name}"]`);
    if (!control || isModified(event)) return;
    event.preventDefault();
    action(control);
  });
}

/**
 * Whether the browser has its own meaning for this click or key, such as opening a tab.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function isModified(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

/**
 * The item `step` places from `current`, wrapping round; from nothing, the first or the last.
 * @template T
 * @param {T[]} items
 * @param {unknown} current
 * @param {number} step
 */
export function neighbour(items, current, step) {
  const place = items.findIndex((item) => item === current);
  return items.at(place < 0 ? Math.min(step, 0) : (place + step) % items.length);
}

/**
 * 1 for the down arrow, -1 for the up arrow, and 0 for any other key.
 * @param {KeyboardEvent} event
 */
export function arrowStep(event) {
  return Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
}

/**
 * Shows a short message for a moment, and has screen readers say it.
 * @param {string} message
 */
export function toast(message) {
  const text = document.createTextNode(message);
  one(".toast", HTMLElement).replaceChildren(text);
  setTimeout(() => text.remove(), Math.max(2500, 70 * message.length));
}
