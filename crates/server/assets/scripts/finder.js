/** The dialogs that find a file or a revision from some letters of its name. */

import { Choices } from "./choices.js";
import { around, onAction, one } from "./dom.js";
import { command } from "./keys.js";
import { textFragment } from "./results.js";
import { address, base, Newest } from "./server.js";

/**
 * @param {HTMLDialogElement} dialog
 * @param {(name: string) => string} source The address of the choices for what is typed.
 * @param {boolean} keepsText Whether the choices lead to the present search, whose text may be long.
 * @returns {() => void} Opens it.
 */
function setUpDialog(dialog, source, keepsText) {
  const input = one("input", HTMLInputElement, dialog);
  const list = one(".choices", HTMLElement, dialog);
  const choices = new Choices(input, list);
  const requests = new Newest();

  const refresh = async () => {
    const html = await requests.load(source(input.value), 20);
    if (html === null) return;
    choices.show(html);
    choices.move(1);
    one("[role=status]", HTMLElement, dialog).hidden = !list.hidden || !input.value.trim();
  };
  input.addEventListener("input", refresh);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.defaultPrevented) return;
    event.preventDefault();
    choices.take();
  });
  list.addEventListener("click", (event) => {
    const link = around(event.target, "a");
    if (link instanceof HTMLAnchorElement && keepsText) link.hash = textFragment();
    dialog.close();
  });
  dialog.addEventListener("close", () => {
    if (!dialog.open) requests.withdraw();
  });
  return () => {
    choices.expectNew();
    dialog.showModal();
    input.select();
    refresh();
  };
}

export function setUpFinders() {
  const files = one("#file-finder", HTMLDialogElement);
  const findFile = setUpDialog(files, (name) => address("/ui/files", { name }), false);
  command("find", "t", findFile);

  if (!document.querySelector("[data-action=revisions], [data-action=side]")) return;
  /** @type {string | null} The query of the link that asks for one side of a comparison. */
  let side = null;
  /** @param {string} name */
  const source = (name) => {
    if (side) return `${base}/ui/revisions/list${side}&${new URLSearchParams({ name })}`;
    // Typing a query changes the address, so the link that the server wrote may be out of date.
    const from = location.pathname.slice(base.length) + location.search;
    return `${base}/ui/revisions/list?${new URLSearchParams({ name, from })}`;
  };
  const findRevision = setUpDialog(one("#revision-finder", HTMLDialogElement), source, true);
  command("revisions", "v", () => {
    side = null;
    findRevision();
  });
  onAction("side", (link) => {
    side = link instanceof HTMLAnchorElement ? link.search : null;
    findRevision();
  });
}
