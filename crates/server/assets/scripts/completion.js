/** Completes the symbol or path that is being typed in a search box. */

import { form, isLong, values } from "./box.js";
import { Choices } from "./choices.js";
import { all, around, one } from "./dom.js";
import { address, Newest } from "./server.js";

const TERM_AT_END = /(?:^|[\s(])[-+!]?(?:([a-z]+):(?!:))?["“„«]?([^\s()"]*)$/;
const LAST_WORD = /[\p{L}\p{M}\p{N}_]*$/u;
const FIRST_WORD = /^[\p{L}\p{M}\p{N}_]*/u;
const QUALIFIER = /(?:[\p{L}\p{M}\p{N}_]+::)*$/u;
const QUALIFIER_OF_DEFINITION = /(?:[\p{L}\p{M}\p{N}_]+(?:::|\.))*$/u;
const CARET_KEYS = ["ArrowLeft", "ArrowRight", "Home", "End"];
const FIRST_NAME_OF_PATH = /^[^\s()"/]*/;

/**
 * The term at the caret: its field, what is typed of it, and the part that a completion replaces.
 * @param {HTMLInputElement} input
 */
function termAtCaret(input) {
  const caret = input.selectionStart ?? input.value.length;
  const [, field = input.name, value = ""] = TERM_AT_END.exec(input.value.slice(0, caret)) ?? [];
  const after = input.value.slice(caret);
  if (field === "path") {
    const end = caret + match(FIRST_NAME_OF_PATH, after).length;
    return { field, prefix: value, start: caret - value.length, end };
  }
  const word = match(LAST_WORD, value);
  const qualifier = ["defs", "sym"].includes(field) ? QUALIFIER_OF_DEFINITION : QUALIFIER;
  const prefix = match(qualifier, value.slice(0, value.length - word.length)) + word;
  return {
    field,
    prefix,
    start: caret - word.length,
    end: caret + match(FIRST_WORD, after).length,
  };
}

/**
 * @param {RegExp} pattern
 * @param {string} text
 */
function match(pattern, text) {
  return pattern.exec(text)?.[0] ?? "";
}

/**
 * @param {HTMLInputElement} input
 * @param {string} text In quotes, if it would not be one term without them.
 */
function accept(input, text) {
  let { start, end } = termAtCaret(input);
  if (text.startsWith('"') && input.value[start - 1] === '"') {
    start -= 1;
    if (input.value[end] === '"') end += 1;
  }
  input.setRangeText(text, start, end, "end");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * @param {HTMLInputElement} input
 * @param {HTMLElement} list
 */
function complete(input, list) {
  const choices = new Choices(input, list);
  const requests = new Newest();
  const close = () => {
    requests.withdraw();
    choices.expectNew();
    choices.show("");
  };

  input.addEventListener("input", async (event) => {
    // What is pasted is whole, and a list would cover its results.
    const isPasted = event instanceof InputEvent && event.inputType.startsWith("insertFrom");
    if (isPasted || isLong()) return close();
    const { field, prefix } = termAtCaret(input);
    if (!prefix) return close();
    const parameters = new URLSearchParams([...values(), ["field", field], ["prefix", prefix]]);
    const html = await requests.load(address("/ui/complete", parameters), 30);
    if (html === null) return;
    choices.show(html);
    const box = input.getBoundingClientRect();
    list.style.top = `${box.bottom + 6}px`;
    list.style.left = `${Math.max(8, Math.min(box.left - 10, innerWidth - list.offsetWidth - 8))}px`;
  });
  input.addEventListener("blur", close);
  // The list is for the term at the caret, so it goes when the caret does.
  input.addEventListener("pointerdown", close);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !event.shiftKey && !list.hidden) {
      event.preventDefault();
      choices.take();
    } else if (event.key === "Escape") {
      if (list.hidden) input.blur();
      close();
    } else if (CARET_KEYS.includes(event.key)) {
      close();
    }
  });

  // Pressing on a choice must not blur the box, which would close the list before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => {
    const text = around(event.target, "[data-insert]")?.dataset.insert;
    if (text === undefined || document.activeElement !== input) return;
    accept(input, text);
    close();
  });
}

export function setUpCompletion() {
  const list = one(".completions", HTMLElement, form);
  for (const input of all(".query-box > input, .fields input", HTMLInputElement, form)) {
    complete(input, list);
  }
}
