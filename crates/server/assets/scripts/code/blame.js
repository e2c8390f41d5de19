/** The blame strip: switching it, and the card of a line's commit. */

import { all, around, one } from "../dom.js";
import { onKey } from "../keys.js";

/** @import { Rendering } from "./document.js" */
/** @import { Lines } from "./lines.js" */

const HOVER_PAUSE = 300;
/** While one of these is there, `b` goes to the previous occurrence of an identifier. */
const IDENTIFIER_IN_USE =
  ".code > div > div > a:not(.l, .hl):is(:hover, :focus-visible), .symbol-menu:not([hidden])";

/**
 * @param {HTMLAnchorElement} link
 * @param {Lines} lines
 * @param {Rendering} rendering
 */
function setUpSwitch(link, lines, rendering) {
  // The reader stays at the selected lines, or else at those in view.
  link.addEventListener("click", () => {
    if (rendering.isShown) link.hash = String(rendering.top() || "");
    else link.hash = location.hash || (scrollY > 0 ? String(lines.current()) : "");
  });
  const isFree = () => !document.querySelector(IDENTIFIER_IN_USE);
  onKey("b", () => link.click(), isFree);
}

/**
 * The entry that opens the run of lines which `entry` belongs to.
 * @param {HTMLElement} entry
 * @param {Lines} lines
 */
function headOf(entry, lines) {
  for (let number = lines.numberOf(entry); number > 0; number -= 1) {
    const head = lines.at(number)?.querySelector(".blame.head");
    if (head) return head;
  }
  return entry;
}

/**
 * @param {HTMLElement} entry The strip beside one line.
 * @param {Lines} lines
 */
function showCard(entry, lines) {
  const head = headOf(entry, lines);
  const card = all("button", HTMLButtonElement, head).at(0)?.popoverTargetElement;
  if (!(card instanceof HTMLElement)) {
    hideCard();
    return null;
  }

  const before = one("[data-to=before]", HTMLAnchorElement, card);
  const prior = all(".prior", HTMLAnchorElement, head).at(0);
  before.hidden = !prior;
  if (prior) {
    const link = new URL(prior.href);
    const linesDown = lines.numberOf(entry) - lines.numberOf(head);
    link.searchParams.set("line", String(Number(link.searchParams.get("line")) + linesDown));
    before.href = link.href;
  }

  if (!card.matches(":popover-open")) card.showPopover();
  const { top, bottom, right } = entry.getBoundingClientRect();
  const fitsBelow = bottom + card.offsetHeight + 8 < innerHeight;
  card.style.margin = "0";
  card.style.top = `${fitsBelow ? bottom : Math.max(8, top - card.offsetHeight)}px`;
  card.style.left = `${Math.max(8, Math.min(right, innerWidth - card.offsetWidth - 8))}px`;
  return card;
}

function hideCard() {
  for (const card of all(".commit-card:popover-open", HTMLElement)) card.hidePopover();
}

/** @param {Lines} lines */
function setUpCards(lines) {
  let pause = 0;
  document.addEventListener("pointerover", ({ target, pointerType }) => {
    clearTimeout(pause);
    if (pointerType === "touch" || around(target, ".commit-card")) return;
    const entry = around(target, ".blame");
    pause = setTimeout(() => (entry ? showCard(entry, lines) : hideCard()), HOVER_PAUSE);
  });
  document.addEventListener("focusin", ({ target, relatedTarget }) => {
    const entry = around(target, ".blame:has(:focus-visible)");
    // Closing a card gives the focus back, which must not open it again.
    if (entry && !around(relatedTarget, ".commit-card")) showCard(entry, lines);
    else if (!around(target, ".commit-card, .blame")) hideCard();
  });
  lines.code.addEventListener("click", (event) => {
    const entry = around(around(event.target, "button"), ".blame");
    if (!entry) return;
    event.preventDefault();
    showCard(entry, lines)?.querySelector("a")?.focus();
  });
}

/**
 * @param {Lines} lines
 * @param {Rendering} rendering
 */
export function setUpBlame(lines, rendering) {
  for (const link of all("[data-to=annotate]", HTMLAnchorElement)) {
    setUpSwitch(link, lines, rendering);
  }
  if (lines.code.matches(".annotated")) setUpCards(lines);
}
