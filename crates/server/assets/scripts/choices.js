/** A list of choices that is worked from a text box, which keeps the focus. */

import { all, arrowStep, neighbour } from "./dom.js";

export class Choices {
  /** Whether the text has changed since the list was made. */
  #isOutdated = false;
  /** Whether the user has asked for the first choice of a list that is still on its way. */
  #takesFirst = false;

  /**
   * @param {HTMLInputElement} input
   * @param {HTMLElement} list
   */
  constructor(input, list) {
    this.input = input;
    this.list = list;
    input.role = "combobox";
    input.ariaAutoComplete = "list";
    input.ariaExpanded = "false";
    input.setAttribute("aria-controls", list.id);
    input.addEventListener("keydown", (event) => this.#onKey(event));
    input.addEventListener("input", () => this.expectNew());
  }

  /** Says that another list is on its way, so that no key takes from this one by default. */
  expectNew() {
    this.#isOutdated = true;
    this.#takesFirst = false;
    this.#selected()?.removeAttribute("aria-selected");
    this.input.removeAttribute("aria-activedescendant");
  }

  /** Takes the selected choice, or else the first that answers the present text. */
  take() {
    const choice = this.#selected() ?? (this.#isOutdated ? undefined : this.#options()[0]);
    this.#takesFirst = !choice && this.#isOutdated;
    choice?.click();
  }

  /** @param {string} html Links, as the server renders them; none closes the list. */
  show(html) {
    this.list.innerHTML = html;
    const options = this.#options();
    for (const [place, option] of options.entries()) {
      Object.assign(option, { id: `${this.list.id}-${place}`, role: "option", tabIndex: -1 });
    }
    this.list.hidden = options.length === 0;
    this.input.ariaExpanded = String(options.length > 0);
    this.input.removeAttribute("aria-activedescendant");
    this.#isOutdated = false;
    if (this.#takesFirst) this.take();
  }

  /** @param {number} step */
  move(step) {
    const previous = this.#selected();
    const next = neighbour(this.#options(), previous, step);
    if (!next) return;
    previous?.removeAttribute("aria-selected");
    next.ariaSelected = "true";
    next.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", next.id);
  }

  #options() {
    return all("a", HTMLElement, this.list);
  }

  #selected() {
    return this.#options().find((option) => option.ariaSelected === "true");
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (this.list.hidden || event.isComposing) return;
    const selected = this.#selected();
    if (arrowStep(event)) {
      event.preventDefault();
      this.move(arrowStep(event));
    } else if (selected && event.key === "Enter") {
      event.preventDefault();
      selected.click();
    }
  }
}
