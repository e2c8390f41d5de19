/** Moves the first folders of a path that is too long for its bar into a list behind "…". */

import { all } from "./dom.js";

/** @param {HTMLElement} crumbs */
export function setUpCrumbs(crumbs) {
  const [root, ...folders] = all(":scope > a:not(:last-child)", HTMLElement, crumbs);
  if (!root?.nextElementSibling) return;

  const list = Object.assign(document.createElement("div"), { popover: "auto" });
  list.className = "choices popover folders";
  const opener = Object.assign(document.createElement("button"), { popoverTargetElement: list });
  Object.assign(opener, { textContent: "…", ariaLabel: "The folders in between", hidden: true });
  opener.addEventListener("click", () => {
    const { bottom, left } = opener.getBoundingClientRect();
    Object.assign(list.style, { top: `${bottom + 4}px`, left: `${left}px` });
  });
  root.nextElementSibling.after(opener, root.nextElementSibling.cloneNode(true));
  crumbs.after(list);

  const fit = () => {
    for (const crumb of [opener, root, ...folders]) crumb.hidden = crumb === opener;
    list.replaceChildren();
    for (const folder of [...folders, root]) {
      if (crumbs.scrollWidth <= crumbs.clientWidth) break;
      list[folder === root ? "prepend" : "append"](folder.cloneNode(true));
      [folder.hidden, opener.hidden] = [true, false];
    }
    crumbs.scrollLeft = crumbs.scrollWidth;
  };
  fit();
  addEventListener("resize", fit);
}
