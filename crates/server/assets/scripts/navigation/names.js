/** The names in a file's text: where each stands, and what the server knows of it. */

import { all } from "../dom.js";
import { Newest, addressOfText } from "../server.js";

const LINE = ".code > div > div";
export const IDENTIFIER = ".code > div > div > a:not(.l, .hl, .url)";
export const INCLUDE = ".code > div > div > .s > a:not(.url)";
/** What a line holds besides its text. */
const MARGIN = ".l, .hl, .twist, .blame";

/**
 * Where a name starts in its line, in bytes from 1. It is worked out here, since writing it into
 * every link would make a file's page much larger.
 * @param {HTMLElement} name An identifier or an include.
 */
export function columnOf(name) {
  const parts = [...(name.closest(LINE)?.childNodes ?? [])];
  const place = parts.findIndex((part) => part.contains(name));
  const before = parts
    .slice(0, place)
    .filter((part) => !(part instanceof Element && part.matches(MARGIN)));
  return new TextEncoder().encode(before.map((part) => part.textContent).join("")).length + 1;
}

/**
 * The address of something about a name.
 * @param {string} route
 * @param {HTMLElement} name An identifier or an include.
 * @param {Record<string, string>} [parameters]
 */
export function addressOfName(route, name, parameters = {}) {
  const line = name.closest(LINE)?.querySelector("a")?.name ?? "";
  return addressOfText(route, { line, column: String(columnOf(name)), ...parameters });
}

/**
 * Fills each slot with its part of an answer, or empties it.
 * @param {HTMLElement[]} slots
 * @param {ParentNode | null} answer
 */
export function fill(slots, answer) {
  for (const slot of slots) {
    const [part] = answer ? all(`[data-slot=${slot.dataset.slot}]`, Element, answer) : [];
    slot.replaceChildren(...(part?.cloneNode(true).childNodes ?? []));
  }
}

/** Asks about one name at a time. The hover card and the menu share the answer. */
export class Inquiry {
  #requests = new Newest();
  /** @type {{ name: HTMLElement, answer: Promise<ParentNode | null> } | null} */
  #latest = null;

  /**
   * The answer, or null if the request failed or one about another name took its place.
   * @param {HTMLElement} name
   */
  about(name) {
    if (this.#latest?.name !== name) this.#latest = { name, answer: this.#ask(name) };
    return this.#latest.answer;
  }

  /** @param {HTMLElement} name */
  async #ask(name) {
    const html = await this.#requests.load(addressOfName("/ui/name", name));
    if (html !== null) return new DOMParser().parseFromString(html, "text/html");
    if (this.#latest?.name === name) this.#latest = null;
    return null;
  }
}

/**
 * Puts a popover next to a name: on the side that it prefers, if it fits there.
 * @param {HTMLElement} popover
 * @param {HTMLElement} name
 * @param {"above" | "below"} side
 */
export function placeBeside(popover, name, side) {
  const { top, bottom, left } = name.getBoundingClientRect();
  const { style } = popover;
  // Near the right edge it would be measured squeezed.
  style.left = "0";
  const { offsetWidth, offsetHeight } = popover;
  const ceiling = Math.max(0, document.querySelector(".pinned")?.getBoundingClientRect().top ?? 0);
  const [above, below] = [top - offsetHeight - 4, bottom + 4];
  const lowest = innerHeight - offsetHeight - 8;
  const fitting = (side === "above" ? [above, below] : [below, above]).find(
    (height) => ceiling <= height && height <= lowest,
  );
  const widest = document.documentElement.clientWidth - offsetWidth - 8;
  style.top = `${scrollY + (fitting ?? Math.max(ceiling, lowest))}px`;
  style.left = `${Math.max(8, Math.min(left - 14, widest))}px`;
}
