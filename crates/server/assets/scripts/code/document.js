/** Rendered Markdown and notebooks: their anchors, and the switch to the source that follows them. */

import { all, around, isModified } from "../dom.js";
import { onKey } from "../keys.js";
import { replaceAddress } from "../memory.js";
import { PREFIX, currentFragment, namesLines } from "./fragments.js";

/** @import { Lines } from "./lines.js" */

/** What links to the start of a document name, though it has no such anchor. */
const STARTS = ["top", "readme"];

/**
 * What a fragment names in a document. As on GitHub, it needs no prefix.
 * @param {HTMLElement} article
 * @param {string} fragment
 */
function anchorIn(article, fragment) {
  if (!fragment || namesLines(fragment)) return undefined;
  const name = CSS.escape(fragment.startsWith(PREFIX) ? fragment : PREFIX + fragment);
  const find = (/** @type {string} */ flag) =>
    all(`[id="${name}"${flag}], a[name="${name}"${flag}]`, HTMLElement, article)[0];
  const isStart = STARTS.includes(fragment.replace(PREFIX, "").toLowerCase());
  return find("") ?? find(" i") ?? (isStart ? article : undefined);
}

/**
 * Scrolls to an anchor, and leaves the address as GitHub would have it.
 * @param {HTMLElement} anchor
 */
function showAnchor(anchor) {
  const details = anchor.closest("details");
  if (details) details.open = true;
  anchor.scrollIntoView();
  // The images above it take their room only as they load.
  const scrolled = scrollY;
  addEventListener("load", () => scrollY === scrolled && anchor.scrollIntoView());
  const name = currentFragment().replace(PREFIX, "");
  if (!namesLines(name)) replaceAddress(`#${encodeURIComponent(name)}`);
}

/** @param {HTMLElement} readme The one below a folder's listing. */
export function setUpReadme(readme) {
  const follow = () => {
    const anchor = anchorIn(readme, currentFragment());
    if (anchor) showAnchor(anchor);
  };
  addEventListener("hashchange", follow);
  const [arrival] = performance.getEntriesByType("navigation");
  if (!(arrival instanceof PerformanceNavigationTiming) || arrival.type === "navigate") follow();
}

/** The rendered form of the file, which most files lack. */
export class Rendering {
  #article = all(".document", HTMLElement).at(0);
  #preview = all("[data-to=preview]", HTMLAnchorElement).at(0);
  #source = all("[data-to=source]", HTMLAnchorElement).at(0);
  /** The headings or cells, which name their lines in the source. */
  #blocks = all(".document [data-line]", HTMLElement);

  /** @param {Lines} lines */
  constructor(lines) {
    onKey("p", () => (this.isShown ? this.#source : this.#preview)?.click());
    if (!this.#article) return;
    this.#article.classList.add("scripted");
    this.#source?.addEventListener("click", () => {
      if (this.#source && this.top() > 1) this.#source.hash = String(this.top());
    });
    this.#preview?.addEventListener("click", (event) => {
      if (isModified(event)) return;
      event.preventDefault();
      if (!this.isShown) this.#goToLine(lines.current());
    });
    all(".outline", HTMLElement)[0]?.addEventListener("click", (event) => {
      const line = around(event.target, "a")?.getAttribute("href")?.slice(1);
      if (!line || !this.isShown || isModified(event)) return;
      event.preventDefault();
      this.#goToLine(Number(line));
    });
  }

  get isShown() {
    return this.#article?.hidden === false;
  }

  /** @param {boolean} isShown If not, the source is. */
  show(isShown) {
    if (!this.#article || !this.#preview || !this.#source) return;
    this.#article.hidden = !isShown;
    this.#preview.ariaCurrent = isShown ? "true" : null;
    this.#source.ariaCurrent = isShown ? null : "true";
  }

  /**
   * Shows the document if the fragment names a part of it, and says whether it does.
   * @param {string} fragment
   * @param {boolean} scroll
   */
  follow(fragment, scroll) {
    const anchor = this.#article && anchorIn(this.#article, fragment);
    if (anchor) this.show(true);
    if (anchor && scroll) showAnchor(anchor);
    return anchor !== undefined;
  }

  /** The line of the heading or cell that is being read, or 0. */
  top() {
    const isPassed = (/** @type {Element} */ block) =>
      block.getBoundingClientRect().top < innerHeight / 4;
    return this.isShown ? Number(this.#blocks.findLast(isPassed)?.dataset.line ?? 0) : 0;
  }

  /** @param {number} number */
  #goToLine(number) {
    const block = this.#blocks.findLast((block) => Number(block.dataset.line) <= number);
    history.pushState(null, "", block?.id ? `#${block.id}` : location.pathname + location.search);
    this.show(true);
    if (block?.id) showAnchor(block);
    else (block ?? document.body).scrollIntoView();
  }
}
