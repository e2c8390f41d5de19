/** The card with a name's signature, doc comment and place. */

import { around, one } from "../dom.js";
import { IDENTIFIER, INCLUDE, fill, placeBeside } from "./names.js";

/** @import { Inquiry } from "./names.js" */

const NAME = `${IDENTIFIER}, ${INCLUDE}`;
/** Milliseconds for which the pointer or the focus rests on a name before its card shows. */
const REST = 400;
/** Milliseconds in which the pointer may cross from a name to its card. */
const GRACE = 200;

export class HoverCard {
  #element = one("#hover-card", HTMLElement);
  /** @type {HTMLElement | null} The name whose card shows, or is on its way. */
  #owner = null;
  #showing = 0;
  #hiding = 0;
  #inquiry;

  /** @param {Inquiry} inquiry */
  constructor(inquiry) {
    this.#inquiry = inquiry;
    // Unlike pointerover, this does not fire when the keys scroll a name under the pointer.
    document.addEventListener("pointermove", (event) => this.#onPointer(event));
    document.addEventListener("focusin", ({ target }) => {
      const name = around(target, `:is(${NAME}):focus-visible`);
      if (name) this.#showAfterRest(name);
    });
    for (const interruption of ["pointerdown", "keydown"]) {
      document.addEventListener(interruption, (event) => this.#onInterruption(event), true);
    }
  }

  /**
   * Resolves to whether the server has said that it knows nothing of the name.
   * @param {HTMLElement} name
   */
  async show(name) {
    this.hide();
    this.#owner = name;
    const answer = await this.#inquiry.about(name);
    if (this.#owner !== name || !answer) return false;
    fill([this.#element], answer);
    if (this.#element.childElementCount === 0) return true;
    this.#element.hidden = false;
    placeBeside(this.#element, name, "above");
    name.setAttribute("aria-describedby", this.#element.id);
    if (name === document.activeElement) {
      one("#live-status", HTMLElement).textContent = this.#element.innerText;
    }
    return false;
  }

  hide() {
    clearTimeout(this.#showing);
    this.#stay();
    this.#owner?.removeAttribute("aria-describedby");
    this.#owner = null;
    this.#element.hidden = true;
  }

  #stay() {
    clearTimeout(this.#hiding);
    this.#hiding = 0;
  }

  /** @param {HTMLElement} name */
  #showAfterRest(name) {
    this.hide();
    this.#owner = name;
    this.#showing = setTimeout(() => this.show(name), REST);
  }

  /** @param {PointerEvent} event */
  #onPointer({ target, pointerType, buttons }) {
    const name = around(target, NAME);
    if (around(target, "#hover-card") || (name && name === this.#owner)) return this.#stay();
    const isBusy = buttons !== 0 || document.querySelector(".symbol-menu:not([hidden])");
    const moveOn = () =>
      name && !isBusy && pointerType !== "touch" ? this.#showAfterRest(name) : this.hide();
    if (this.#element.hidden) return moveOn();
    this.#stay();
    this.#hiding = setTimeout(moveOn, GRACE);
  }

  /** @param {Event} event */
  #onInterruption(event) {
    // Text in the card can be selected and copied.
    const isChord = event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey);
    const isInside = event instanceof PointerEvent && around(event.target, "#hover-card");
    if (!isChord && !isInside) this.hide();
  }
}
