/** Keyboard shortcuts. */

import { all, around, isModified, neighbour, onAction, one } from "./dom.js";
import { prefers } from "./preferences.js";

const ITEMS =
  "td.f a, .con a.s, #dirlist td:first-child a, a.subject, .change > header .name, .entry .name";
const TYPING_PLACES = "input[type=text], textarea, select, dialog";

/**
 * Runs `action` when `key` is pressed anywhere but in a text box or a dialog.
 * @param {string} key
 * @param {() => void} action
 * @param {() => boolean} [applies] While this is false, the key is left to those who ask later.
 */
export function onKey(key, action, applies = () => true) {
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || isModified(event) || event.defaultPrevented || !applies()) return;
    if (prefers("no-keys") || around(event.target, TYPING_PLACES)) return;
    event.preventDefault();
    action();
  });
}

/**
 * Gives an action both a key and its controls.
 * @param {string} name
 * @param {string} key
 * @param {() => void} action
 */
export function command(name, key, action) {
  onAction(name, action);
  onKey(key, action);
}

/**
 * Has a key follow a link, on the pages that have it.
 * @param {string} key
 * @param {string} selector Of several such links, the last counts.
 */
export function onKeyFollow(key, selector) {
  onKey(key, () => all(selector, HTMLElement).at(-1)?.click());
}

/** @param {number} step */
function stepThroughItems(step) {
  const items = all(ITEMS, HTMLElement);
  neighbour(items, document.activeElement, step)?.focus();
}

export function setUpKeys() {
  command("keys", "?", () => one("#key-help", HTMLDialogElement).showModal());
  onKeyFollow("u", ".crumbs a");
  if (!document.querySelector(".code")) {
    onKeyFollow("]", "a[rel=next]");
    onKeyFollow("[", "a[rel=prev]");
    onKey("j", () => stepThroughItems(1));
    onKey("k", () => stepThroughItems(-1));
  }

  for (const dialog of all("dialog", HTMLDialogElement)) {
    dialog.addEventListener("click", (event) => {
      const isOnBackdrop = event.target === dialog;
      if (isOnBackdrop || around(event.target, "[data-action=close]")) dialog.close();
    });
  }
}
