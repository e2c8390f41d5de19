/**
 * The runs of lines that a file is written in.
 *
 * A long file has a million nodes, which take seconds to parse. So its runs come in `<noscript>`,
 * where they are mere text. Those in view or asked for are parsed first, and the rest in between.
 */

import { all } from "../dom.js";

/** Milliseconds of parsing, after which the page may answer the reader. Each costs a frame too. */
const SLICE = 25;
/** What reads the whole text. The browser's bar for finding takes the focus from the window. */
const READERS_OF_ALL = ["blur", "copy", "beforeprint"];
/** @type {Record<string, string>} As the server escapes text. */
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Only Chromium tells. */
function isInputPending() {
  return Reflect.get(navigator, "scheduling")?.isInputPending();
}

export class Runs {
  /** @type {Map<Element, string>} The markup of each run that is not parsed yet. */
  #deferred = new Map();
  /** @type {((run: Element) => void)[]} */
  #listeners = [];
  /** @type {Element[]} The runs that are laid out wherever they are. */
  #laidOut = [];

  /** @param {HTMLElement} code */
  constructor(code) {
    this.elements = all(":scope > div", HTMLElement, code);
    const observer = new IntersectionObserver(
      (entries) => entries.forEach((entry) => entry.isIntersecting && this.parse(entry.target)),
      { rootMargin: "100% 0px" },
    );
    for (const run of this.elements.filter((run) => run.matches(".deferred"))) {
      this.#deferred.set(run, run.textContent ?? "");
      observer.observe(run);
    }
    this.onParsed((run) => observer.unobserve(run));
    for (const event of READERS_OF_ALL) addEventListener(event, () => this.parseHolding(""));
    // A page that is out of sight gets no frames, and is left alone until it is shown.
    requestAnimationFrame(() => setTimeout(() => this.#parseRest()));
  }

  /**
   * The markup of a run, unless that is parsed.
   * @param {Element} run
   */
  deferredMarkup(run) {
    return this.#deferred.get(run);
  }

  /**
   * Calls `listener` with each run that is parsed, now or later.
   * @param {(run: Element) => void} listener
   */
  onParsed(listener) {
    this.#listeners.push(listener);
    for (const run of this.elements) if (!this.#deferred.has(run)) listener(run);
  }

  /** @param {Element} run */
  parse(run) {
    const markup = this.#deferred.get(run);
    if (markup === undefined) return;
    this.#deferred.delete(run);
    run.innerHTML = markup;
    run.classList.remove("deferred");
    for (const listener of this.#listeners) listener(run);
  }

  /**
   * Parses at least the runs in which an element or an attribute has this text.
   * @param {string} text
   */
  parseHolding(text) {
    const escaped = text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
    for (const [run, markup] of this.#deferred) if (markup.includes(escaped)) this.parse(run);
  }

  /**
   * Lays out a run and those within two windows of it at once. The browser would do that a frame
   * after they come into view, and move the text.
   * @param {number} index
   */
  layOutAround(index) {
    const earlier = this.#laidOut;
    this.#laidOut = [];
    for (const side of [this.elements.slice(0, index).reverse(), this.elements.slice(index)]) {
      let height = 0;
      for (const run of side) {
        if (height > 2 * innerHeight) break;
        this.parse(run);
        run.classList.add("laid-out");
        this.#laidOut.push(run);
        if (run !== this.elements[index]) height += run.offsetHeight;
      }
    }
    for (const run of earlier) run.classList.toggle("laid-out", this.#laidOut.includes(run));
  }

  #parseRest() {
    const end = performance.now() + SLICE;
    for (const run of this.#deferred.keys()) {
      if (performance.now() > end || isInputPending())
        return void setTimeout(() => this.#parseRest());
      this.parse(run);
    }
  }
}
