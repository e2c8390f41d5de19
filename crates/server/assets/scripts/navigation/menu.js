/** The menu of an identifier. */

import { all, around, arrowStep, isModified, neighbour, one } from "../dom.js";
import { address, addressOfPath } from "../server.js";
import { addressOfName, fill, placeBeside } from "./names.js";

/** @import { Inquiry } from "./names.js" */

/**
 * Where the items of the menu and their keys lead.
 * @param {HTMLElement} identifier
 * @returns {Record<string, string>}
 */
export function destinations(identifier) {
  const word = identifier.textContent ?? "";
  const isBare = /^[\p{L}\p{N}_]+$/u.test(word) && !/^(AND|OR|NOT)$/.test(word);
  const name = isBare ? word : JSON.stringify(word);
  const project = around(identifier, ".code")?.dataset.project;
  /** @type {Record<string, string>} */
  const within = project ? { project } : {};
  // The project of the files in the source root has no folder.
  const folder = project && document.body.dataset.path?.startsWith(`${project}/`) ? project : "";
  return {
    definition: addressOfName("/goto", identifier, { to: "definition" }),
    declaration: addressOfName("/goto", identifier, { to: "declaration" }),
    uses: addressOfName("/uses", identifier),
    callers: addressOfName("/related", identifier, { relation: "callers" }),
    callees: addressOfName("/related", identifier, { relation: "callees" }),
    timeline: address(`/timeline/${encodeURIComponent(folder)}`, { name: word }),
    references: address("/search", { refs: name, ...within, xrd: "1" }),
    lines: addressOfPath("/more", { refs: name }),
    text: address("/search", { full: name, ...within, xrd: "1" }),
  };
}

export class Menu {
  #element = one(".symbol-menu", HTMLElement);
  #slots = all("[data-slot]", HTMLElement, this.#element);
  #inquiry;
  /** @type {HTMLElement | null} The identifier whose menu is open. */
  owner = null;

  /**
   * @param {Inquiry} inquiry
   * @param {object} actions
   * @param {(identifier: HTMLElement, colour: string) => void} actions.toggleMark
   * @param {(identifier: HTMLElement) => void} actions.showUses
   */
  constructor(inquiry, { toggleMark, showUses }) {
    this.#inquiry = inquiry;
    this.#element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#element.addEventListener("click", (event) => {
      const colour = around(event.target, "button")?.dataset.mark;
      const { owner } = this;
      this.close();
      if (owner && colour) toggleMark(owner, colour);
      if (
        owner &&
        around(event.target, "[data-to=uses]") &&
        !isModified(event) &&
        !event.shiftKey
      ) {
        event.preventDefault();
        showUses(owner);
      }
    });
  }

  /**
   * Opens at once. The items that depend on what the name stands for follow.
   * @param {HTMLElement} identifier
   */
  async open(identifier) {
    this.owner = identifier;
    fill(this.#slots, null);
    one("code", HTMLElement, this.#element).textContent = identifier.textContent;
    const links = destinations(identifier);
    for (const item of this.#items()) {
      const { to, mark } = item.dataset;
      if (to) item.setAttribute("href", links[to] ?? "");
      else item.ariaChecked = String(mark === identifier.dataset.mark);
    }
    this.#element.hidden = false;
    this.#element.ariaBusy = "true";
    placeBeside(this.#element, identifier, "below");
    this.#items()[0]?.focus({ preventScroll: true });

    const answer = await this.#inquiry.about(identifier);
    if (this.owner !== identifier) return;
    fill(this.#slots, answer);
    this.#element.ariaBusy = "false";
    placeBeside(this.#element, identifier, "below");
  }

  close() {
    if (this.#element.contains(document.activeElement)) this.owner?.focus({ preventScroll: true });
    this.#element.hidden = true;
    this.owner = null;
  }

  #items() {
    return all("a, button", HTMLElement, this.#element);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = arrowStep(event) || (event.key === "ArrowRight" ? 1 : -1);
    if (event.key === "Escape" || event.key === "Tab") {
      this.close();
    } else if (event.key.startsWith("Arrow")) {
      event.preventDefault();
      neighbour(this.#items(), document.activeElement, step)?.focus();
    }
  }
}
