/** The project picker. Its choice is remembered, to fill in the next blank form. */

import { all, around, onAction, one } from "./dom.js";
import { setCookie } from "./preferences.js";

/** @param {HTMLDetailsElement} picker */
export function setUpPicker(picker) {
  const select = one("select", HTMLSelectElement, picker);
  const filter = one("input", HTMLInputElement, picker);
  select.addEventListener("input", () => {
    // A project is listed under each of its groups.
    const names = [...new Set([...select.selectedOptions].map((option) => option.value))];
    one("summary span", HTMLElement, picker).textContent = names.join(", ") || "All projects";
    setCookie("OpenGrokProject", names.map(encodeURIComponent).join(","));
  });
  filter.addEventListener("input", (event) => {
    event.stopPropagation();
    for (const option of select.options) {
      const text = `${option.closest("optgroup")?.label ?? ""} ${option.value}`;
      option.hidden = !text.toLowerCase().includes(filter.value.toLowerCase());
    }
    for (const group of all("optgroup", HTMLOptGroupElement, select)) {
      group.hidden = !group.querySelector("option:not([hidden])");
    }
  });
  select.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
    if (!(target instanceof HTMLOptGroupElement)) return;
    for (const option of select.options) {
      option.selected = target.contains(option) || (option.selected && (ctrlKey || metaKey));
    }
    select.dispatchEvent(new Event("input", { bubbles: true }));
  });
  onAction("all-projects", () => {
    select.selectedIndex = -1;
    select.dispatchEvent(new Event("input", { bubbles: true }));
    picker.open = false;
  });
  document.addEventListener("click", (event) => {
    if (!around(event.target, ".picker")) picker.open = false;
  });
  picker.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    picker.open = false;
    one("summary", HTMLElement, picker).focus();
  });
}
