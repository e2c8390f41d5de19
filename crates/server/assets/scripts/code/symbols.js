/** What can be done with an identifier: its card, its menu, its highlights, and their keys. */

import { all, around, isModified, neighbour, toast } from "../dom.js";
import { onKey } from "../keys.js";
import { replaceAddress } from "../memory.js";
import { HoverCard } from "../navigation/hover.js";
import { Menu, destinations } from "../navigation/menu.js";
import { IDENTIFIER, INCLUDE, Inquiry, addressOfName } from "../navigation/names.js";

/** @import { UsesPane } from "../navigation/uses.js" */
/** @import { Lines } from "./lines.js" */

const COLOURS = ["1", "2", "3", "4", "5", "6"];
/** The destination of each key that leaves the page. */
const JUMPS = {
  d: "definition",
  D: "declaration",
  "<": "callers",
  ">": "callees",
  r: "references",
  m: "lines",
};

/**
 * @param {Lines} lines
 * @param {HTMLElement} identifier
 */
function occurrences(lines, identifier) {
  const name = identifier.textContent ?? "";
  lines.runs.parseHolding(name);
  return all(IDENTIFIER, HTMLElement).filter((other) => other.textContent === name);
}

/**
 * @param {Lines} lines
 * @param {HTMLElement} identifier
 * @param {string} colour
 */
function toggleMark(lines, identifier, colour) {
  const isMarked = identifier.dataset.mark === colour;
  for (const other of occurrences(lines, identifier)) {
    if (isMarked) delete other.dataset.mark;
    else other.dataset.mark = colour;
  }
}

/**
 * Has the links of names lead to what they stand for, whichever way they are opened.
 * @param {HTMLElement} code
 */
function setUpJumps(code) {
  const arrival = new URL(location.href);
  if (arrival.searchParams.get("by") === "name") {
    toast("This definition was matched by name only");
    arrival.searchParams.delete("by");
    replaceAddress(arrival);
  }
  for (const approach of ["pointerover", "focusin"]) {
    code.addEventListener(approach, ({ target }) => {
      const name = around(target, `${IDENTIFIER}, ${INCLUDE}`);
      name?.setAttribute("href", addressOfName("/goto", name));
    });
  }
  code.addEventListener("click", (event) => {
    const identifier = around(event.target, IDENTIFIER);
    if (!identifier || !(event.ctrlKey || event.metaKey) || event.shiftKey) return;
    event.preventDefault();
    location.assign(addressOfName("/goto", identifier));
  });
}

/**
 * Lets the links in the text be selected as any other text is.
 * @param {HTMLElement} code
 * @param {Menu} menu
 */
function setUpSelecting(code, menu) {
  const LINK = "a:not(.l, .hl, .blame a)";
  /** @type {HTMLElement | null} */
  let pressed = null;
  code.addEventListener("pointerdown", (event) => {
    const link = around(event.target, LINK);
    const href = link?.getAttribute("href");
    if (!link || !href || event.button !== 0 || event.pointerType === "touch") return;
    if (isModified(event)) return;
    // Browsers start no selection on a link, so this is none while the button is down.
    link.removeAttribute("href");
    pressed = link;
    const released = new AbortController();
    const restore = () => {
      link.setAttribute("href", href);
      released.abort();
    };
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, restore, { signal: released.signal });
    }
  });
  code.addEventListener("mousedown", (event) => event.detail > 1 && menu.close());
  code.addEventListener("click", (event) => {
    const link = around(event.target, LINK);
    const selection = getSelection();
    const wasPressed = link === pressed;
    pressed = null;
    if (!link || !wasPressed) return;
    if (event.detail === 2) selection?.selectAllChildren(link);
    if (selection?.type === "Range" && selection.containsNode(link, true)) event.preventDefault();
  });
}

/**
 * @param {Lines} lines
 * @param {UsesPane} uses
 * @param {(number: number) => void} reveal
 */
export function setUpSymbols(lines, uses, reveal) {
  const inquiry = new Inquiry();
  const menu = new Menu(inquiry, {
    toggleMark: (identifier, colour) => toggleMark(lines, identifier, colour),
    showUses: (identifier) => uses.open(identifier),
  });
  const card = new HoverCard(inquiry);
  setUpJumps(lines.code);
  setUpSelecting(lines.code, menu);

  /** @type {HTMLElement | null} The identifier that was last pointed at or focused. */
  let latest = null;
  for (const approach of ["mousemove", "focusin"]) {
    lines.code.addEventListener(approach, (event) => {
      latest = around(event.target, IDENTIFIER) ?? latest;
    });
  }

  document.addEventListener("click", (event) => {
    const identifier = around(event.target, IDENTIFIER);
    const isPlain = !isModified(event) && !event.shiftKey && !event.defaultPrevented;
    if (!identifier || !isPlain) return menu.close();
    event.preventDefault();
    menu.open(identifier);
  });

  /**
   * @param {string} key
   * @param {(identifier: HTMLElement) => void} action
   */
  const onIdentifierKey = (key, action) =>
    onKey(key, () => {
      const identifier = menu.owner ?? latest;
      menu.close();
      if (identifier) action(identifier);
      else toast("Point at an identifier first, or reach one with Tab");
    });

  /** @param {number} step */
  const stepFrom = (step) => (/** @type {HTMLElement} */ identifier) => {
    const next = neighbour(occurrences(lines, identifier), identifier, step);
    reveal(lines.numberOf(next ?? null));
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
  };

  onIdentifierKey("1", (identifier) => menu.open(identifier));
  onIdentifierKey("i", async (identifier) => {
    if (await card.show(identifier)) toast("Nothing in the index defines this name");
  });
  for (const [key, item] of Object.entries(JUMPS)) {
    onIdentifierKey(key, (identifier) => location.assign(destinations(identifier)[item] ?? ""));
  }
  onIdentifierKey("U", (identifier) => uses.open(identifier));
  onIdentifierKey("n", stepFrom(1));
  onIdentifierKey("b", stepFrom(-1));
  for (const colour of COLOURS) {
    onIdentifierKey(String(Number(colour) + 1), (identifier) =>
      toggleMark(lines, identifier, colour),
    );
  }
  onKey("8", () => {
    for (const marked of all("[data-mark]", HTMLElement, lines.code)) delete marked.dataset.mark;
  });
}
