/** The dialog that finds a file from some letters of its path. */

import { Choices } from "./choices.js";
import { one } from "./dom.js";
import { command } from "./keys.js";
import { address, Newest } from "./server.js";

export function setUpFinder() {
  const dialog = one("#file-finder", HTMLDialogElement);
  const input = one("input", HTMLInputElement, dialog);
  const list = one(".choices", HTMLElement, dialog);
  const choices = new Choices(input, list);
  const requests = new Newest();

  command("find", "t", () => {
    dialog.showModal();
    input.select();
  });
  input.addEventListener("input", async () => {
    const html = await requests.load(address("/ui/files", { name: input.value }), 20);
    if (html === null) return;
    choices.show(html);
    choices.move(1);
    one("[role=status]", HTMLElement, dialog).hidden = !list.hidden || !input.value.trim();
  });
  list.addEventListener("click", () => dialog.close());
}
