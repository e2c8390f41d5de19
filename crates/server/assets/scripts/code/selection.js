/** Selected lines, kept in the address as `#12`, `#12-20` or `#name`. */

import { around, isModified, one, toast } from "../dom.js";
import { onKey } from "../keys.js";
import { replaceAddress } from "../memory.js";
import { currentFragment, locate } from "./fragments.js";

/** @import { Rendering } from "./document.js" */
/** @import { Lines } from "./lines.js" */
/** @import { Place } from "./place.js" */

/** Pixels by which a key scrolls a rendered document, which has no lines. */
const SCROLL_STEP = 60;

/**
 * @param {Lines} lines
 * @param {(fragment: string) => void} go
 */
function setUpLineDialog(lines, go) {
  const dialog = one("#line-finder", HTMLDialogElement);
  const input = one("input", HTMLInputElement, dialog);
  /** @param {string} [complaint] */
  const complain = (complaint = "") => {
    one(".complaint", HTMLElement, dialog).textContent = complaint;
    input.ariaInvalid = String(complaint !== "");
  };
  onKey("l", () => {
    input.value = "";
    complain();
    dialog.showModal();
  });
  input.addEventListener("input", () => complain());
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    // Compilers write the file's name first, and editors take a colon.
    const fragment = input.value.trim().replace(/^([^:]*):(?=\d)/, (whole, file) => {
      return !file || `/${document.body.dataset.path}`.endsWith(`/${file}`) ? "" : whole;
    });
    const { complaint } = locate(lines, fragment);
    if (complaint) return complain(complaint);
    dialog.close();
    if (fragment) go(fragment);
  });
}

/**
 * @param {Lines} lines
 * @param {Place} place
 * @param {Rendering} rendering
 * @param {(number: number) => void} reveal
 */
export function setUpSelection(lines, place, rendering, reveal) {
  /** The end of the selection that stays when it is extended. */
  let origin = 0;

  /** @param {[number, number] | null} range */
  const paint = (range) => {
    for (const line of lines.selected) line.classList.remove("selected");
    lines.selected = range ? lines.between(...range) : [];
    for (const line of lines.selected) line.classList.add("selected");
  };

  /**
   * @param {number} number
   * @param {boolean} extend
   */
  const select = (number, extend) => {
    if (!extend || !origin) origin = number;
    const [first, last] = [Math.min(origin, number), Math.max(origin, number)];
    paint([first, last]);
    replaceAddress(first === last ? `#${first}` : `#${first}-${last}`);
  };

  /** @param {boolean} isNew Whether the reader has not been at this entry of the history before. */
  const followAddress = (isNew) => {
    const fragment = currentFragment();
    const spot = isNew ? null : place.remembered();
    // The skip link names a part of the page.
    const isElsewhere = rendering.follow(fragment, isNew) || fragment === "main-content";
    const { range = null, name, complaint } = isElsewhere ? {} : locate(lines, fragment);
    paint(range);
    if (complaint && isNew) toast(complaint);
    if (range) {
      origin = range[0];
      const target = name ?? lines.anchorAt(origin);
      if (!spot) reveal(origin);
      if (!spot) target?.scrollIntoView();
      target?.focus({
        preventScroll: true,
        focusVisible: name !== undefined && !name.matches("[name]"),
      });
    } else if (!spot) {
      rendering.show(true);
    }
    if (spot) {
      reveal(Math.min(spot.line, lines.count));
      place.goTo(spot);
    }
    place.note();
  };

  /**
   * @param {number} step
   * @param {boolean} extend
   */
  const move = (step, extend) => {
    if (rendering.isShown) return scrollBy(0, step * SCROLL_STEP);
    let number = lines.current() + step;
    while (lines.at(number)?.hidden) number += step;
    const anchor = lines.anchorAt(number);
    if (!anchor) return;
    if (!lines.isInView(number)) reveal(number);
    select(number, extend);
    anchor.focus({ preventScroll: true });
    anchor.scrollIntoView({ block: "nearest" });
  };

  lines.code.addEventListener("click", (event) => {
    if (!around(event.target, ".l, .hl") || isModified(event)) return;
    event.preventDefault();
    select(lines.numberOf(event.target), event.shiftKey);
  });
  onKey("j", () => move(1, false));
  onKey("k", () => move(-1, false));
  onKey("J", () => move(1, true));
  onKey("K", () => move(-1, true));
  setUpLineDialog(lines, (fragment) => {
    location.hash = fragment;
    followAddress(true);
  });
  // This comes with each jump within the page, and not only with Back and Forward.
  addEventListener("popstate", (event) => followAddress(!event.state));
  document.addEventListener("click", (event) => {
    const link = around(event.target, "a");
    const isRepeat = link instanceof HTMLAnchorElement && link.hash && link.href === location.href;
    if (isRepeat && !event.defaultPrevented && !isModified(event) && !around(link, ".code")) {
      event.preventDefault();
      followAddress(true);
    }
  });

  // OpenGrok's links carry the fragment in a parameter, since a login's redirects lose it.
  const parameters = new URLSearchParams(location.search);
  const carried = parameters.get("h") ?? parameters.get("fi");
  if (carried && !location.hash) replaceAddress(`#${carried}`);
  followAddress(!history.state);
}
