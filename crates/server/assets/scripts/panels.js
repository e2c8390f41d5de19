/** The tree and the outline: side columns on a wide screen, drawers on a narrow one. */

import { all, around, arrowStep, neighbour, onAction, one } from "./dom.js";
import { onKey } from "./keys.js";
import { prefer } from "./preferences.js";
import { load } from "./server.js";
import { setWidth } from "./widths.js";

/** In pixels. */
const [NARROWEST, WIDTH_STEP] = [160, 32];
const narrow = matchMedia("(width < 68rem)");

/**
 * Scrolls `panel` alone, where `scrollIntoView` might move the page too.
 * @param {HTMLElement} panel
 * @param {Element} item
 */
export function keepInView(panel, item) {
  const offset = item.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  if (offset < 48 || offset > panel.clientHeight - 48) {
    panel.scrollTop += offset - panel.clientHeight / 3;
  }
}

/**
 * Gives a panel an edge that the pointer or the arrows move. A double click puts it back.
 * @param {"tree" | "outline" | "uses"} name
 * @param {HTMLElement} panel
 */
export function addSash(name, panel) {
  const sash = Object.assign(document.createElement("div"), { role: "separator", tabIndex: 0 });
  Object.assign(sash, { className: `sash for-${name}`, ariaOrientation: "vertical" });
  sash.ariaLabel = sash.title = `Width of the ${name}`;
  const outwards = name === "tree" ? 1 : -1;
  panel.insertAdjacentElement(outwards > 0 ? "afterend" : "beforebegin", sash);
  sash.ariaValueNow = "0";
  new ResizeObserver(() => {
    sash.ariaValueNow = String(Math.round((100 * panel.offsetWidth) / innerWidth));
  }).observe(panel);

  /** @param {number} shift Pixels to the right. */
  const move = (shift) =>
    setWidth(name, `${Math.max(NARROWEST, panel.offsetWidth + outwards * shift)}px`);
  sash.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    sash.setPointerCapture(event.pointerId);
  });
  sash.addEventListener("pointermove", ({ pointerId, clientX }) => {
    const { left, right } = panel.getBoundingClientRect();
    if (sash.hasPointerCapture(pointerId)) move(clientX - (outwards > 0 ? right : left));
  });
  sash.addEventListener("dblclick", () => setWidth(name, ""));
  sash.addEventListener("keydown", (event) => {
    const step = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
    if (step && !event.altKey) move(step * WIDTH_STEP);
  });
}

/**
 * @param {"tree" | "outline"} name
 * @param {string} key Shows the panel and moves the focus into it.
 * @param {HTMLElement} panel
 */
function setUpPanel(name, key, panel) {
  const current = () => all("[aria-current]", HTMLElement, panel).at(0);
  /** @param {boolean} isShown */
  const show = (isShown) => {
    if (narrow.matches) panel.classList.toggle("drawn", isShown);
    else prefer(`no-${name}`, !isShown);
    // The pane of uses may have taken its room.
    if (isShown && !panel.checkVisibility()) one("[data-action=close-uses]", HTMLElement).click();
    keepInView(panel, current() ?? panel);
  };

  addSash(name, panel);
  const entry = current();
  if (entry) keepInView(panel, entry);
  onAction(name, () => show(!panel.checkVisibility()));
  onKey(key, () => {
    show(true);
    (panel.querySelector("input") ?? current() ?? panel.querySelector("a"))?.focus();
  });
  document.addEventListener("click", (event) => {
    const staysOpen = around(event.target, `[data-action=${name}], .${name} :is(button, input)`);
    if (!staysOpen) panel.classList.remove("drawn");
  });
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      panel.classList.remove("drawn");
      one("main", HTMLElement).focus({ preventScroll: true });
    } else if (arrowStep(event)) {
      event.preventDefault();
      const links = all("li:not([hidden]) > a", HTMLElement, panel).filter(
        (link) => !link.closest("[aria-expanded=false] ~ ul"),
      );
      neighbour(links, document.activeElement, arrowStep(event))?.focus();
    }
  });
}

/**
 * @param {HTMLElement} twist
 * @param {boolean} isOpen
 */
async function setFolderOpen(twist, isOpen) {
  const item = twist.parentElement;
  twist.ariaExpanded = String(isOpen);
  if (!isOpen || !item || item.querySelector("ul")) return;
  const html = await load(twist.dataset.contents ?? "");
  if (html === null) twist.ariaExpanded = "false";
  if (html === null || item.querySelector("ul")) return;
  item.insertAdjacentHTML("beforeend", html);
  const [lone] = all(":scope > ul > :only-child > .twist", HTMLElement, item);
  if (lone) setFolderOpen(lone, true);
}

/** @param {HTMLElement} tree */
function setUpTree(tree) {
  setUpPanel("tree", "e", tree);
  onAction("folder", (twist) => setFolderOpen(twist, twist.ariaExpanded !== "true"));
  tree.addEventListener("keydown", (event) => {
    const twist = around(event.target, "li")?.querySelector(":scope > .twist");
    const isSideways = ["ArrowLeft", "ArrowRight"].includes(event.key) && !event.altKey;
    if (twist instanceof HTMLElement && isSideways) {
      setFolderOpen(twist, event.key === "ArrowRight");
    }
  });
}

/** @param {HTMLElement} outline */
function setUpOutline(outline) {
  setUpPanel("outline", "o", outline);
  const filter = one("input", HTMLInputElement, outline);
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    outline.classList.toggle("filtered", wanted !== "");
    for (const item of all("li", HTMLElement, outline)) {
      item.hidden = !item.textContent?.toLowerCase().includes(wanted);
    }
  });
  filter.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    all("li:not([hidden]) a", HTMLElement, outline).at(0)?.click();
  });
}

export function setUpPanels() {
  all(".tree", HTMLElement).forEach(setUpTree);
  all(".outline", HTMLElement).forEach(setUpOutline);
}
