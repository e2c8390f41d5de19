/** The search form and its results. */

import { box, form, setUpBox } from "./box.js";
import { setUpCompletion } from "./completion.js";
import { all, around, onAction, one } from "./dom.js";
import { onKey } from "./keys.js";
import { setUpPicker } from "./picker.js";
import { setUpResults } from "./results.js";
import { load } from "./server.js";

const FIELDS = ["defs", "refs", "path", "hist", "type"];

/** Closed fields do not apply. They keep their text for when they are opened again. */
function setUpFields() {
  const toggle = one("#show-fields", HTMLInputElement, form);
  const fields = one(".fields", HTMLFieldSetElement, form);
  const controls = [
    ...all("input", HTMLInputElement, fields),
    ...all("select", HTMLSelectElement, fields),
  ];
  fields.disabled = !toggle.checked;
  toggle.addEventListener("input", (event) => {
    fields.disabled = !toggle.checked;
    // With nothing in them, the results stay as they are.
    if (controls.every((control) => !control.value)) event.stopPropagation();
  });
  form.addEventListener("formdata", ({ formData }) => {
    for (const name of FIELDS) {
      if (!formData.get(name)) formData.delete(name);
    }
  });
}

/** @param {HTMLElement} button */
async function toggleContext(button) {
  const hit = around(button, ".hit");
  const isShown = button.ariaPressed === "true";
  const html = await load(`${button.dataset.lines}&context=${isShown ? 0 : 3}`);
  if (!hit || html === null) return;
  one(".con", HTMLElement, hit).innerHTML = html;
  button.ariaPressed = String(!isShown);
}

export function setUpSearch() {
  onKey("/", () => {
    box().focus();
    box().select();
  });
  onKey("c", () => {
    const hit = around(document.activeElement, ".hit");
    if (!hit) return;
    one("td.f a", HTMLElement, hit).focus();
    all("[data-action=context]", HTMLElement, hit).at(0)?.click();
  });
  onAction("context", toggleContext);

  setUpBox();
  setUpFields();
  setUpCompletion();
  all(".picker", HTMLDetailsElement).forEach(setUpPicker);
  setUpResults();
}
