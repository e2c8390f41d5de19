/** The lines of the file on the page, and the definitions that span them. */

import { all, around } from "../dom.js";

const LINE = ".code > div > div";

/** @typedef {{ first: number, last: number, head: HTMLElement }} Scope */

export class Lines {
  /** @param {HTMLElement} code */
  constructor(code) {
    this.code = code;
    this.elements = all(":scope > div > div", HTMLElement, code);
    /** @type {HTMLElement[]} Kept here, since looking for them would mean a pass over the file. */
    this.selected = [];
    /** @type {Scope[]} In the order of their first lines. */
    this.scopes = all("[data-end]", HTMLElement, code).map((head) => ({
      first: this.numberOf(head),
      last: Number(head.dataset.end),
      head,
    }));
  }

  /** @param {number} number */
  at(number) {
    return this.elements[number - 1];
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
   * The line at a height in the window, or 0.
   * @param {number} y
   */
  numberAtHeight(y) {
    const stack = document.elementsFromPoint(this.code.getBoundingClientRect().left + 1, y);
    return this.numberOf(stack.find((element) => element.matches(LINE)) ?? null);
  }

  /** The line with the focus, else the first that is selected, else one that is in view. */
  current() {
    return (
      this.numberOf(document.activeElement) ||
      this.numberOf(this.selected[0] ?? null) ||
      this.numberAtHeight(innerHeight / 3) ||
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
