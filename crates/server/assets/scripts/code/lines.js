/** The lines of the file on the page, and the definitions that span them. */

import { all, around } from "../dom.js";
import { Runs } from "./runs.js";

const LINE = ".code > div > div";
/** The markup of a line that opens a scope, up to its number. */
const HEAD = /<div data-end="(\d+)"><a class="h?l" name="(\d+)"/g;

/** @typedef {{ first: number, last: number }} Scope */

/**
 * Of elements that lie one below the other, the first that reaches below `y`, or else the last.
 * @param {HTMLElement[]} elements
 * @param {number} y
 */
function atHeight(elements, y) {
  const shown = elements.filter((element) => !element.hidden);
  let [low, high] = [0, shown.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((shown[middle]?.getBoundingClientRect().bottom ?? y) > y) high = middle;
    else low = middle + 1;
  }
  return shown[low];
}

export class Lines {
  /** @type {Map<Element, HTMLElement[]>} The lines of each run that is parsed. */
  #inRun = new Map();

  /** @param {HTMLElement} code */
  constructor(code) {
    this.code = code;
    this.runs = new Runs(code);
    this.runs.onParsed((run) => this.#inRun.set(run, all(":scope > div", HTMLElement, run)));
    const runs = this.runs.elements;
    /** How many lines each run but the last has. */
    this.runLength = this.#linesOf(runs[0]).length;
    this.count = (runs.length - 1) * this.runLength + this.#linesOf(runs.at(-1)).length;
    /** @type {HTMLElement[]} Kept here, since looking for them would mean a pass over the file. */
    this.selected = [];
    /** @type {Scope[]} In the order of their first lines. */
    this.scopes = runs.flatMap((run) => this.#scopesIn(run));
  }

  /** @param {Element | undefined} run */
  #linesOf(run) {
    if (!run) return [];
    this.runs.parse(run);
    return this.#inRun.get(run) ?? [];
  }

  /** @param {Element} run */
  #scopesIn(run) {
    const markup = this.runs.deferredMarkup(run);
    if (markup === undefined) return all("[data-end]", HTMLElement, run).map(this.scopeOf, this);
    const heads = [...markup.matchAll(HEAD)];
    return heads.map(([, last, first]) => ({ first: Number(first), last: Number(last) }));
  }

  /**
   * @param {HTMLElement} head A line that opens a scope.
   * @returns {Scope}
   */
  scopeOf(head) {
    return { first: this.numberOf(head), last: Number(head.dataset.end) };
  }

  /** @param {number} number */
  at(number) {
    const run = this.runs.elements[Math.floor((number - 1) / this.runLength)];
    return this.#linesOf(run)[(number - 1) % this.runLength];
  }

  /**
   * The lines from `first` to `last`, as far as the page has them.
   * @param {number} first
   * @param {number} last
   */
  between(first, last) {
    const length = Math.min(last, this.count) - first + 1;
    return Array.from({ length }, (_, place) => this.at(first + place) ?? []).flat();
  }

  /**
   * The link in a line's margin.
   * @param {number} number
   */
  anchorAt(number) {
    return this.at(number)?.querySelector("a") ?? null;
  }

  /**
   * The number of the line that holds `target`, or 0.
   * @param {EventTarget | null} target
   */
  numberOf(target) {
    return Number(around(target, LINE)?.querySelector("a")?.name ?? 0);
  }

  /**
   * The line at a height in the window, or the nearest; 0 while the source is not shown. Asking the
   * browser what is at that point would give nothing until it has drawn the run.
   * @param {number} y
   */
  numberAtHeight(y) {
    if (!this.code.checkVisibility()) return 0;
    return this.numberOf(atHeight(this.#linesOf(atHeight(this.runs.elements, y)), y) ?? null);
  }

  /** The first line below the bars. */
  top() {
    return this.numberAtHeight(this.#ceiling() + 1);
  }

  /** The line where the eye rests, and where a jump puts its target. */
  middle() {
    return this.numberAtHeight(innerHeight * 0.35 + 4);
  }

  #ceiling() {
    return this.code.previousElementSibling?.getBoundingClientRect().top ?? 0;
  }

  /** @param {number} number */
  isInView(number) {
    const box = this.at(number)?.getBoundingClientRect();
    return box !== undefined && box.bottom > this.#ceiling() && box.top < innerHeight;
  }

  /**
   * Gives the lines around one their real heights, so that it stays where it is scrolled to.
   * @param {number} number
   */
  layOutAround(number) {
    this.runs.layOutAround(Math.floor((number - 1) / this.runLength));
  }

  /** The line with the focus, else the first that is selected, else one that is in view. */
  current() {
    return (
      this.numberOf(document.activeElement) ||
      this.numberOf(this.selected[0] ?? null) ||
      this.middle() ||
      1
    );
  }

  /**
   * The scopes that hold a line, outermost first.
   * @param {number} number
   */
  scopesAt(number) {
    return this.scopes.filter(({ first, last }) => first <= number && number <= last);
  }
}
