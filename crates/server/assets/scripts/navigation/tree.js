/** Opens and closes the branches of a tree of definitions in place, and lights up its graph. */

import { all, around, arrowStep, isModified, neighbour, one } from "../dom.js";
import { Newest } from "../server.js";

const requests = new Newest();

/**
 * Shows the tree and the graph of the page that `control` links to.
 * @param {HTMLElement} family
 * @param {Element} control
 */
async function follow(family, control) {
  const url = new URL(control.getAttribute("href") ?? "", location.href);
  control.classList.add("waiting");
  const html = await requests.load(url.href);
  control.classList.remove("waiting");
  if (html === null) return;

  const isInGraph = control.closest(".graph") !== null;
  const firstAdded = control.matches(".more") ? control.closest("ul")?.childElementCount : 0;
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const { id } of all(".more-calls[open]", Element, family)) {
    page.getElementById(id)?.setAttribute("open", "");
  }
  one(".relatives", HTMLElement, family).replaceWith(one(".relatives", HTMLElement, page));
  // The canvas stays, and with it how far it is scrolled.
  for (const part of ["figcaption", ".canvas > svg"]) {
    const fresh = page.querySelector(`.graph ${part}`);
    if (fresh) family.querySelector(`.graph ${part}`)?.replaceWith(fresh);
  }
  history.replaceState(null, "", url.pathname + url.search);

  const item = one(url.hash, HTMLElement, family);
  const focused = firstAdded ? item.querySelector("ul")?.children[firstAdded - 1] : item;
  all(".name", HTMLElement, focused ?? item)[0]?.focus({ preventScroll: isInGraph });
  showInGraph(family, item);
}

/**
 * The node of the graph that stands for the same definition as an item of the tree.
 * @param {HTMLElement} family
 * @param {Element | null} item
 */
function nodeOf(family, item) {
  const href = item?.querySelector(".name")?.getAttribute("href");
  const links = all(".node > a:first-child", Element, family);
  return links.find((link) => link.getAttribute("href") === href)?.parentElement ?? null;
}

/**
 * Scrolls the graph alone, until an item's node and the start of the next column are in view.
 * @param {HTMLElement} family
 * @param {Element} item
 */
function showInGraph(family, item) {
  const node = nodeOf(family, item);
  const canvas = node?.closest(".canvas");
  if (!node || !canvas) return;
  const [box, view] = [node.getBoundingClientRect(), canvas.getBoundingClientRect()];
  const next = nodeOf(family, item.querySelector("li"))?.getBoundingClientRect() ?? box;
  const wanted = Math.max(0, next.right + 24 - view.right);
  const isInView = box.top > view.top && box.bottom < view.bottom - 60;
  canvas.scrollBy({
    left: Math.min(wanted, box.left - view.left - 16),
    top: isInView ? 0 : box.top - view.top - view.height / 4,
  });
}

/**
 * @param {HTMLElement} family
 * @param {Element | null} node
 */
function lightUp(family, node) {
  for (const lit of all(".lit", Element, family)) lit.classList.remove("lit");
  if (!node) return;
  const edges = all(`[data-ends~="${node.getAttribute("data-number")}"]`, Element, family);
  for (const part of [node, ...edges]) part.classList.add("lit");
  // Edges overlap, and the last is drawn on top.
  family.querySelector(".node")?.before(...edges);
}

/**
 * The arrows work as in any tree: up and down move, right opens or enters, left closes or leaves.
 * @param {HTMLElement} family
 * @param {KeyboardEvent} event
 */
function onArrow(family, event) {
  const item = around(event.target, ".relatives li[id]");
  if (!item || !event.key.startsWith("Arrow") || isModified(event)) return;
  event.preventDefault();
  /** @param {Element | null | undefined} other */
  const focus = (other) => other && all(".name", HTMLElement, other)[0]?.focus();
  const twist = item.querySelector(":scope > .twist");
  const isOpen = twist?.ariaExpanded === "true";

  if (arrowStep(event)) {
    const stops = all(".name, .more", HTMLElement, family);
    const current = around(event.target, ".more") ?? item.querySelector(".name");
    neighbour(stops, current, arrowStep(event))?.focus();
  } else if (event.key === "ArrowRight") {
    if (twist && !isOpen) follow(family, twist);
    else focus(item.querySelector("li[id]"));
  } else if (twist && isOpen) {
    follow(family, twist);
  } else {
    focus(item.parentElement?.closest("li"));
  }
}

/** @param {HTMLElement} family The tree and its graph. */
export function setUpRelatives(family) {
  // Some of these controls are SVG, which onAction passes over.
  family.addEventListener("click", (event) => {
    const control = event.target instanceof Element && event.target.closest("[data-branch]");
    if (!control || isModified(event)) return;
    event.preventDefault();
    follow(family, control);
  });
  family.addEventListener("keydown", (event) => onArrow(family, event));
  for (const approach of ["pointerover", "focusin"]) {
    family.addEventListener(approach, ({ target }) => {
      if (!(target instanceof Element)) return;
      lightUp(family, target.closest(".node") ?? nodeOf(family, target.closest("li")));
    });
  }
}
