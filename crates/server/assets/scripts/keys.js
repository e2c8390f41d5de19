/** Keyboard shortcuts. */

import { all, around, isModified, neighbour, onAction, one } from "./dom.js";
import { prefers } from "./preferences.js";

/**
 * Runs `action` when `key` is pressed anywhere but in a text box or a dialog.
 * @param {string} key
 * @param {() => void} action
 */
export function onKey(key, action) {
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || isModified(event) || event.defaultPrevented) return;
    if (prefers("no-keys") || around(event.target, "input[type=text], select, dialog")) return;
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

/** @param {number} step */
function stepThroughItems(step) {
  const items = all("td.f a, .con a.s, #dirlist td a", HTMLElement);
  neighbour(items, document.activeElement, step)?.focus();
}

export function setUpKeys() {
  command("keys", "?", () => one("#key-help", HTMLDialogElement).showModal());
  onKey("u", () => all(".crumbs a", HTMLElement).at(-1)?.click());
  onKey("]", () => all("a[rel=next]", HTMLElement).at(0)?.click());
  onKey("[", () => all("a[rel=prev]", HTMLElement).at(0)?.click());
  if (!document.querySelector(".code")) {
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
