/** What the part of an address after `#` names in a file: `12`, `L12-L20`, `12:8` or `name`. */

import { all } from "../dom.js";
import { IDENTIFIER, columnOf } from "../navigation/names.js";

/** @import { Lines } from "./lines.js" */

/**
 * @typedef {object} Located
 * @property {[number, number]} [range] The first and the last line.
 * @property {HTMLElement} [name] The identifier that is meant.
 * @property {string} [complaint] Why this is not, or not quite, what was asked for.
 */

/** What the server puts before a document's ids, to keep them apart from those of the page. */
export const PREFIX = "user-content-";
const NUMBERS = /^L?(\d+)(?:[:C](\d+))?(?:-L?(\d+)(?:[:C]\d+)?)?:?$/;

/** @param {string} fragment */
export function namesLines(fragment) {
  return NUMBERS.test(fragment);
}

/** The fragment of the address, decoded and without its `#`. */
export function currentFragment() {
  // Unlike decodeURIComponent, this takes a stray % sign as it is.
  const escaped = location.hash.slice(1).replace(/[+&]/g, encodeURIComponent);
  return new URLSearchParams(`name=${escaped}`).get("name") ?? "";
}

/**
 * @param {Lines} lines
 * @param {string} fragment
 * @returns {Located}
 */
export function locate(lines, fragment) {
  const [, from, column, to = from] = NUMBERS.exec(fragment) ?? [];
  if (!from) return fragment ? locateName(lines, fragment) : {};

  const [first, last] = [Math.min(Number(from), Number(to)), Math.max(Number(from), Number(to))];
  /** @param {number} number */
  const inFile = (number) => Math.max(1, Math.min(number, lines.count));
  if (first > lines.count) {
    const complaint = `There is no line ${first}: the last one here is ${lines.count}`;
    return { range: [lines.count, lines.count], complaint };
  }
  const line = column ? lines.at(inFile(first)) : undefined;
  const name = (line ? all(IDENTIFIER, HTMLElement, line) : []).find((name) => {
    const offset = Number(column) - columnOf(name);
    return offset >= 0 && offset < (name.textContent ?? "").length;
  });
  return { range: [inFile(first), inFile(last)], name };
}

/**
 * @param {Lines} lines
 * @param {string} written It may be qualified, as in `Head.Init` or `Head::init()`.
 * @returns {Located}
 */
function locateName(lines, written) {
  const plain = written.replace(/\(\)$/, "").split(/\.|::/).at(-1) || written;
  for (const wanted of new Set([written, plain])) {
    lines.runs.parseHolding(wanted);
    const [name] = all(`a[name="${CSS.escape(wanted)}"]`, HTMLElement, lines.code);
    if (name) return { range: [lines.numberOf(name), lines.numberOf(name)], name };
  }
  return { complaint: `This file defines nothing called ${written.replace(PREFIX, "")}` };
}
