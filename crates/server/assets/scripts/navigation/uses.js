/** The pane beside the code that lists the uses of a name, and previews one at a time. */

import { all, around, arrowStep, isModified, onAction, one } from "../dom.js";
import { onKey } from "../keys.js";
import { recall, remember } from "../memory.js";
import { addSash, keepInView } from "../panels.js";
import { Newest, addressOfText } from "../server.js";
import { addressOfName } from "./names.js";

/** @import { Lines } from "../code/lines.js" */
/** @import { Place } from "../code/place.js" */

const ROW = ".row > a.s";
/** The key under which the pane is handed to the page of a use. */
const NEXT_PAGE = "next";
/** How many characters of a row may stand before the name. */
const LONGEST_LEAD = 24;

/**
 * Cuts the start of a row, so that the name is not what the pane's edge cuts.
 * @param {HTMLElement} row
 */
function shortenLead(row) {
  const lead = row.querySelector("b")?.previousSibling;
  const characters = [...(lead?.textContent ?? "")];
  if (lead && characters.length > LONGEST_LEAD + 4) {
    lead.textContent = ` …${characters.slice(-LONGEST_LEAD).join("")}`;
  }
}

/**
 * Whether a list of uses was asked for in another version of the page's file.
 * @param {string} address
 */
function isOutdated(address) {
  const asked = new URL(address, location.href);
  const own = new URL(addressOfText("/uses"), location.href);
  const version = asked.searchParams.get("version");
  return (
    asked.pathname === own.pathname && !!version && version !== own.searchParams.get("version")
  );
}

export class UsesPane {
  #pane = one(".uses", HTMLElement);
  #list = one(".use-list", HTMLElement, this.#pane);
  #preview = one(".use-preview", HTMLElement, this.#pane);
  #lists = new Newest();
  #requestCount = 0;
  #excerpts = new Newest();
  /** The page of uses that is listed. */
  #address = "";
  /** @type {HTMLAnchorElement[]} */
  #rows = [];
  #chosen = -1;
  /** The last link that was followed from the pane. */
  #destination = "";
  /** Whether the pointer was used last. Firefox counts Enter on a link as one click. */
  #isPointing = false;
  /** @type {HTMLElement | null} The identifier that the pane was opened from. */
  #origin = null;
  #lines;
  #place;

  /**
   * @param {Lines} lines
   * @param {Place} place
   */
  constructor(lines, place) {
    this.#lines = lines;
    this.#place = place;
    addSash("uses", this.#pane);
    const isOpen = () => !this.#pane.hidden;
    onKey("]", () => this.#step(1), isOpen);
    onKey("[", () => this.#step(-1), isOpen);
    onAction("next-use", () => this.#step(1));
    onAction("previous-use", () => this.#step(-1));
    onAction("close-uses", () => this.close());
    this.#pane.addEventListener("keydown", (event) => this.#onKey(event));
    this.#pane.addEventListener("pointerdown", () => (this.#isPointing = true));
    this.#pane.addEventListener("click", (event) => this.#onClick(event));
    this.#pane.addEventListener("submit", (event) => this.#onFilter(event));
    addEventListener("pagehide", () => {
      remember("uses", this.#state());
      remember("uses", { to: this.#destination, state: this.#state() }, NEXT_PAGE);
    });

    const handed = recall("uses", NEXT_PAGE);
    remember("uses", null, NEXT_PAGE);
    const state = handed?.to === location.href ? handed.state : recall("uses");
    if (state && !isOutdated(state.address)) this.#restore(state);
  }

  /** @param {{ address: string, chosen: number }} state */
  async #restore({ address, chosen }) {
    this.#show(true);
    await this.#load(address, () => chosen);
    // Left open, a pane that failed would be restored again by each reload.
    if (this.#requestCount === 1 && !this.#list.firstElementChild) this.close();
  }

  /** @param {HTMLElement} identifier */
  open(identifier) {
    const line = this.#lines.numberOf(identifier);
    this.#origin = identifier;
    this.#place.keep(() => this.#show(true), line);
    const [box, pane] = [identifier, this.#pane].map((it) => it.getBoundingClientRect());
    const isCovered = box && pane?.left === 0 && box.bottom > pane.top;
    if (isCovered) this.#place.goTo({ line, top: pane.top / 2 });
    this.#fill([], "Uses of ", identifier.textContent ?? "");
    this.#pane.focus({ preventScroll: true });
    const isOrigin = (/** @type {HTMLAnchorElement} */ row) =>
      row.pathname === location.pathname && row.hash === `#${line}`;
    this.#load(addressOfName("/uses", identifier), (rows) => Math.max(0, rows.findIndex(isOrigin)));
  }

  close() {
    if (this.#pane.hidden) return;
    this.#lists.withdraw();
    this.#place.keep(() => this.#show(false));
    (this.#origin ?? one("main", HTMLElement)).focus({ preventScroll: true });
  }

  /** @param {boolean} isShown */
  #show(isShown) {
    this.#pane.hidden = !isShown;
    this.#pane.parentElement?.classList.toggle("with-uses", isShown);
  }

  #state() {
    return this.#pane.hidden ? null : { address: this.#address, chosen: this.#chosen };
  }

  /** @param {string} name */
  #part(name) {
    return one(`[data-part=${name}]`, HTMLElement, this.#pane);
  }

  /**
   * @param {(Node | string)[]} content
   * @param {(Node | string)[]} title
   */
  #fill(content, ...title) {
    const hadFocus = this.#list.contains(document.activeElement);
    one("h2", HTMLElement, this.#pane).replaceChildren(...title);
    this.#list.replaceChildren(...content);
    this.#list.scrollTop = 0;
    this.#rows = all(ROW, HTMLAnchorElement, this.#list);
    this.#rows.forEach(shortenLead);
    // The arrows move among the rows, so Tab passes all but the chosen one.
    for (const link of all(".hit a", HTMLElement, this.#list)) link.tabIndex = -1;
    this.#excerpts.withdraw();
    this.#preview.hidden = true;
    this.#part("position").textContent = "";
    if (hadFocus) this.#pane.focus({ preventScroll: true });
  }

  /**
   * @param {string} address
   * @param {(rows: HTMLAnchorElement[]) => number} pick Gives the index of the row to choose.
   */
  async #load(address, pick) {
    // If the request fails, a list that is there stays, and so does its address.
    if (!this.#list.firstElementChild) this.#setAddress(address);
    const request = (this.#requestCount += 1);
    this.#list.ariaBusy = "true";
    const html = await this.#lists.load(address);
    if (request !== this.#requestCount) return;
    this.#list.ariaBusy = "false";
    if (html === null) {
      if (!this.#list.firstElementChild) this.#list.textContent = "The uses could not be loaded.";
      return;
    }
    this.#setAddress(address);
    const page = new DOMParser().parseFromString(html, "text/html");
    const title = one("h1", HTMLElement, page).childNodes;
    this.#fill([...one("#results", HTMLElement, page).children], ...title);
    this.#choose(pick(this.#rows));
  }

  /** @param {string} address */
  #setAddress(address) {
    this.#address = address;
    this.#part("page").setAttribute("href", address);
  }

  /** @param {number} step Past an end, it goes on to the next page, or else wraps round. */
  #step(step) {
    const next = this.#chosen + step;
    const [page] = all(step > 0 ? "a[rel=next]" : "a[rel=prev]", HTMLAnchorElement, this.#list);
    if (page && !this.#rows[next])
      this.#load(page.href, (rows) => (step > 0 ? 0 : rows.length - 1));
    else this.#choose((next + this.#rows.length) % this.#rows.length);
  }

  /** @param {number} index */
  async #choose(index) {
    const row = this.#rows[index];
    if (!row) return;
    const previous = this.#rows[this.#chosen];
    if (previous) Object.assign(previous, { ariaCurrent: null, tabIndex: -1 });
    Object.assign(row, { ariaCurrent: "true", tabIndex: 0 });
    this.#chosen = index;
    const extent = this.#list.querySelector(".pager") ? " on this page" : "";
    this.#part("position").textContent = `${index + 1} of ${this.#rows.length}${extent}`;
    this.#preview.hidden = false;
    keepInView(this.#list, row);
    if (document.activeElement === this.#pane || this.#list.contains(document.activeElement)) {
      row.focus({ preventScroll: true });
    }

    const file = around(row, ".hit");
    const address = new URL(file?.dataset.excerpt ?? "", location.href);
    address.searchParams.set("line", row.hash.slice(1));
    address.searchParams.set("column", row.dataset.column ?? "1");
    const html = await this.#excerpts.load(address.href);
    if (row !== this.#rows[this.#chosen]) return;
    const place = this.#part("place");
    const scope = row.parentElement?.querySelector(".scope")?.textContent ?? "";
    place.textContent = `${file?.querySelector(".f")?.textContent}:${row.hash.slice(1)} ${scope}`;
    place.setAttribute("href", row.href);
    const excerpt = one(".excerpt", HTMLElement, this.#preview);
    excerpt.innerHTML = html ?? "These lines could not be loaded.";
    const top = all(".chosen", HTMLElement, excerpt)[0]?.offsetTop ?? 0;
    excerpt.scrollTop = top - excerpt.clientHeight / 3;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    this.#isPointing = false;
    const step = arrowStep(event) || Number(event.key === "j") - Number(event.key === "k");
    if (event.key === "Escape") {
      this.close();
    } else if (step && !isModified(event) && !around(event.target, "input, .excerpt")) {
      event.preventDefault();
      this.#step(step);
    }
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const link = around(event.target, "a") ?? around(event.target, ".row")?.querySelector("a");
    if (!(link instanceof HTMLAnchorElement) || isModified(event) || event.shiftKey) return;
    if (link.matches(".pager a, .pagetitle a:has(b)")) {
      event.preventDefault();
      const address = link.getAttribute("href")?.split("#")[0] || this.#address;
      const isWanted = (/** @type {Element} */ row) => !link.hash || row.closest(link.hash);
      this.#load(address, (rows) => rows.findIndex(isWanted));
    } else if (link.matches(ROW) && event.detail === 1 && this.#isPointing) {
      // Enter and a double click follow the link.
      event.preventDefault();
      this.#choose(this.#rows.indexOf(link));
    } else {
      this.#destination = link.href;
    }
  }

  /** @param {SubmitEvent} event */
  #onFilter(event) {
    event.preventDefault();
    const address = new URL(this.#address, location.href);
    address.searchParams.set("within", one("[name=within]", HTMLInputElement, this.#list).value);
    address.searchParams.delete("start");
    this.#load(address.href, () => 0);
  }
}
