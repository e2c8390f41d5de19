/** Selected lines, kept in the address as `#12`, `#12-20` or `#name`. */

import { all, around, isModified, one } from "../dom.js";
import { onKey } from "../keys.js";

/** @import { Lines } from "./lines.js" */

const NUMBERS = /^L?(\d+)(?:-L?(\d+))?$/;

/**
 * The definition that a fragment names.
 * @param {Lines} lines
 * @param {string} fragment
 */
function anchorNamed(lines, fragment) {
  // Unlike decodeURIComponent, this takes a stray % sign as it is.
  const name = new URLSearchParams(`name=${fragment.replaceAll("+", "%2B")}`).get("name");
  if (!name || NUMBERS.test(name)) return null;
  lines.runs.parseHolding(name);
  return all(`a[name="${CSS.escape(name)}"]`, HTMLElement, lines.code)[0] ?? null;
}

/**
 * The first and last line that a fragment names.
 * @param {Lines} lines
 * @param {string} fragment Without its `#`.
 * @returns {[number, number] | null}
 */
function rangeOf(lines, fragment) {
  const [, from, to = from] = NUMBERS.exec(fragment) ?? [];
  if (from) {
    /** @param {unknown} number */
    const inFile = (number) => Math.max(1, Math.min(Number(number), lines.count));
    return [Math.min(inFile(from), inFile(to)), Math.max(inFile(from), inFile(to))];
  }
  const number = lines.numberOf(anchorNamed(lines, fragment));
  return number ? [number, number] : null;
}

/** @param {(fragment: string) => void} go */
function setUpLineDialog(go) {
  const dialog = one("#line-finder", HTMLDialogElement);
  const input = one("input", HTMLInputElement, dialog);
  onKey("l", () => {
    input.value = "";
    dialog.showModal();
  });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    go(input.value.trim());
  });
}

/**
 * @param {Lines} lines
 * @param {(number: number) => void} reveal
 */
export function setUpSelection(lines, reveal) {
  /** The end of the selection that stays when it is extended. */
  let origin = 0;

  /** @param {[number, number] | null} range */
  const paint = (range) => {
    for (const line of lines.selected) line.classList.remove("selected");
    lines.selected = range ? lines.between(...range) : [];
    for (const line of lines.selected) line.classList.add("selected");
  };

  /**
   * @param {number} number
   * @param {boolean} extend
   */
  const select = (number, extend) => {
    if (!extend || !origin) origin = number;
    const [first, last] = [Math.min(origin, number), Math.max(origin, number)];
    paint([first, last]);
    history.replaceState(null, "", first === last ? `#${first}` : `#${first}-${last}`);
  };

  /** @param {boolean} scroll */
  const followAddress = (scroll) => {
    const fragment = location.hash.slice(1);
    const range = rangeOf(lines, fragment);
    paint(range);
    if (!range) return;
    origin = range[0];
    reveal(origin);
    const target = anchorNamed(lines, fragment) ?? lines.anchorAt(origin);
    if (scroll) target?.scrollIntoView();
    target?.focus({ preventScroll: true, focusVisible: false });
  };

  /**
   * @param {number} step
   * @param {boolean} extend
   */
  const move = (step, extend) => {
    let number = lines.current() + step;
    while (lines.at(number)?.hidden) number += step;
    const anchor = lines.anchorAt(number);
    if (!anchor) return;
    select(number, extend);
    anchor.focus({ preventScroll: true });
    anchor.scrollIntoView({ block: "nearest" });
  };

  lines.code.addEventListener("click", (event) => {
    if (!around(event.target, ".l, .hl") || isModified(event)) return;
    event.preventDefault();
    select(lines.numberOf(event.target), event.shiftKey);
  });
  onKey("j", () => move(1, false));
  onKey("k", () => move(-1, false));
  onKey("J", () => move(1, true));
  onKey("K", () => move(-1, true));
  setUpLineDialog((fragment) => {
    location.hash = fragment;
    followAddress(true);
  });
  addEventListener("hashchange", () => followAddress(true));

  // OpenGrok's links carry the fragment in a parameter, since a login's redirects lose it.
  const parameters = new URLSearchParams(location.search);
  const carried = parameters.get("h") ?? parameters.get("fi");
  if (carried && !location.hash) history.replaceState(null, "", `#${carried}`);
  const [arrival] = performance.getEntriesByType("navigation");
  followAddress(!(arrival instanceof PerformanceNavigationTiming) || arrival.type === "navigate");
}
