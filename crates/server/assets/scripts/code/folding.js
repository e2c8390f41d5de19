/** Folds the bodies of definitions. */

import { onAction } from "../dom.js";
import { onKey } from "../keys.js";

/** @import { Lines, Scope } from "./lines.js" */

/** @param {Scope} scope */
function isFolded({ head }) {
  return head.classList.contains("folded");
}

/**
 * @param {Lines} lines
 * @param {Scope[]} scopes
 * @param {boolean} folded
 */
function setFolded(lines, scopes, folded) {
  if (scopes.length === 0) return;
  for (const { head } of scopes) {
    head.classList.toggle("folded", folded);
    head.querySelector(".twist")?.setAttribute("aria-expanded", String(!folded));
  }

  const hidden = new Uint8Array(lines.elements.length);
  for (const { first, last } of lines.scopes.filter(isFolded)) hidden.fill(1, first, last);
  const runsInUse = new Set();
  for (const [index, line] of lines.elements.entries()) {
    line.toggleAttribute("hidden", hidden[index] === 1);
    if (!hidden[index]) runsInUse.add(line.parentElement);
  }
  // A run that is off the screen would keep its old height.
  for (const run of lines.code.children) run.toggleAttribute("hidden", !runsInUse.has(run));
}

/**
 * @param {Lines} lines
 * @returns {(number: number) => void} Unfolds whatever hides a line.
 */
export function setUpFolding(lines) {
  for (const { head, first, last } of lines.scopes) {
    const twist = document.createElement("button");
    twist.className = "twist";
    twist.ariaLabel = `Lines ${first} to ${last}`;
    twist.ariaExpanded = "true";
    twist.dataset.action = "fold";
    head.querySelector("a")?.after(twist);
  }

  /** @param {number} number */
  const toggleAround = (number) => {
    const scope = lines.scopesAt(number).at(-1);
    if (scope) setFolded(lines, [scope], !isFolded(scope));
    return scope;
  };
  onAction("fold", (twist) => toggleAround(lines.numberOf(twist)));
  onKey("z", () => lines.anchorAt(toggleAround(lines.current())?.first ?? 0)?.focus());
  onKey("Z", () => {
    const innermost = lines.scopes.filter(
      ({ last }, place) => (lines.scopes[place + 1]?.first ?? Infinity) > last,
    );
    const folded = lines.scopes.filter(isFolded);
    setFolded(lines, folded.length > 0 ? folded : innermost, folded.length === 0);
  });

  return (number) => {
    const hiding = lines.scopesAt(number).filter((scope) => scope.first < number);
    setFolded(lines, hiding.filter(isFolded), false);
  };
}
