/**
 * Keeps the reader's place, as a line and its height in the window. The browser keeps a distance
 * from the top, which is another line once the runs above it have other heights.
 */

import { recall, remember } from "../memory.js";

/** @import { Lines } from "./lines.js" */
/** @typedef {{ line: number, top: number }} Spot */

export class Place {
  #lines;
  /** @type {Spot | null} */
  #spot = null;
  /** How far the page was scrolled when the spot was noted. */
  #scrolled = 0;
  /** @type {{ spot: Spot, topLine: number } | null} The place while a fold hides it. */
  #hidden = null;

  /** @param {Lines} lines */
  constructor(lines) {
    this.#lines = lines;
    addEventListener("scroll", () => this.note());
    // A page that comes back from the browser's cache runs no script anew.
    addEventListener("pageshow", (event) => event.persisted && this.#spot && this.goTo(this.#spot));
    let width = 0;
    new ResizeObserver(([entry]) => {
      const isRewrapped = width > 0 && width !== entry?.contentRect.width;
      width = entry?.contentRect.width ?? 0;
      // If the page has scrolled, the reader or the browser has already chosen the place.
      if (this.#spot && width > 0 && (isRewrapped || scrollY === this.#scrolled)) {
        this.#align(this.#spot);
      }
    }).observe(lines.code);
  }

  /** Takes what is in view now as the place. */
  note() {
    this.#spot = this.#spotOf(this.#lines.top());
    this.#scrolled = scrollY;
    // A rendered document has no lines, and is left to the browser.
    const restoration = this.#spot ? "manual" : "auto";
    if (history.scrollRestoration !== restoration) history.scrollRestoration = restoration;
    remember("place", this.#spot);
  }

  /** @returns {Spot | null} Where the reader was when last at this entry of the history. */
  remembered() {
    return recall("place");
  }

  /** @param {Spot} spot */
  goTo({ line, top }) {
    const spot = { line: Math.min(line, this.#lines.count), top };
    this.#lines.layOutAround(spot.line);
    this.#align(spot);
    this.note();
  }

  /**
   * Makes a change of layout around the line that is being read. If the change hides that line,
   * the last one above stands in for it, until the next change or until the reader scrolls.
   * @param {() => void} change
   * @param {number} [number] The line to keep still, if it is in view.
   */
  keep(change, number) {
    const lines = this.#lines;
    const inView = [number ?? lines.current()].find((line) => lines.isInView(line));
    const isUnmoved = number === undefined && this.#hidden?.topLine === lines.top();
    const spot = (isUnmoved && this.#hidden?.spot) || this.#spotOf(inView ?? lines.middle());
    const wasAtTop = scrollY === 0 && !isUnmoved;
    change();
    this.#hidden = null;
    if (!spot || wasAtTop) return this.note();
    let { line } = spot;
    while (line > 1 && lines.at(line)?.hidden) line -= 1;
    this.goTo({ line, top: spot.top });
    if (line !== spot.line) this.#hidden = { spot, topLine: lines.top() };
  }

  /** @param {number} line */
  #spotOf(line) {
    const top = this.#lines.at(line)?.getBoundingClientRect().top;
    return top === undefined ? null : { line, top };
  }

  /** @param {Spot} spot */
  #align({ line, top }) {
    const shift = (this.#spotOf(line)?.top ?? top) - top;
    if (Math.abs(shift) >= 1) scrollBy(0, shift);
    this.#scrolled = scrollY;
  }
}
