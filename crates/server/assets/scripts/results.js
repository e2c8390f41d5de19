/**
 * Results as you type, and the addresses that bring them back.
 *
 * A text that is too long for an address follows its `#`. No server or proxy sees that part, so
 * this script reads it and posts it.
 */

import { box, form, isLong, setText, values } from "./box.js";
import { all, one } from "./dom.js";
import { address, Newest } from "./server.js";

const TYPING_PAUSE = 90;
const requests = new Newest();

/** The `#` of the address with what follows, if that is the text of a search. */
export function textFragment() {
  return location.hash.startsWith("#full=") ? location.hash : "";
}

function fragmentOfBox() {
  return `#${new URLSearchParams({ full: box().value })}`;
}

/** The address of the form's results, listed even if there is a single hit. */
function addressOfForm() {
  const search = values();
  search.set("xrd", "1");
  if (!isLong()) return address("/search", search);
  search.delete("full");
  search.set("fragment", "1");
  return address("/search", search) + fragmentOfBox();
}

/** @param {HTMLElement} main */
function completeLinks(main) {
  const fragment = fragmentOfBox();
  for (const link of all("a[href*='/search?']", HTMLAnchorElement, main)) {
    if (new URLSearchParams(link.search).has("fragment")) link.hash = fragment;
  }
}

/**
 * @param {HTMLElement} main
 * @param {URLSearchParams} search
 * @returns {Promise<boolean>} False if the request failed, or a newer one took its place.
 */
async function showResults(main, search) {
  main.ariaBusy = "true";
  const html = await (isLong()
    ? requests.load(address("/ui/results", {}), TYPING_PAUSE, search)
    : requests.load(address("/ui/results", search), TYPING_PAUSE));
  if (html === null) return false;
  main.innerHTML = html;
  main.ariaBusy = "false";
  completeLinks(main);
  scrollTo(0, 0);
  document.title = `${box().value.trim().split("\n")[0]?.slice(0, 100)} - Search`;
  one("#live-status", HTMLElement).textContent =
    main.querySelector(".pagetitle, h2")?.textContent ?? "";
  return true;
}

/** @param {HTMLElement} main */
function followTyping(main) {
  const shownSearch = () => location.search + textFragment();
  let isInHistory = false;
  let shown = shownSearch();

  form.addEventListener("input", async () => {
    if (!(await showResults(main, values()))) return;
    // The server may have searched for more than was typed, such as words that start alike.
    const answered = isLong() ? undefined : all(".search", HTMLElement, main)[0]?.dataset.address;
    history[isInHistory ? "replaceState" : "pushState"](null, "", answered ?? addressOfForm());
    isInHistory = true;
    shown = shownSearch();
  });
  addEventListener("popstate", () => {
    // A jump within the page, as the skip link makes, is no other search.
    const isJump = location.hash && !textFragment() && shown.startsWith(location.search);
    if (shownSearch() !== shown && !isJump) location.reload();
  });
}

/** @param {HTMLElement} main */
function answerFragment(main) {
  const text = new URLSearchParams(textFragment().slice(1)).get("full");
  if (!text) return;
  const search = new URLSearchParams(location.search);
  search.delete("fragment");
  search.set("full", text);
  setText(text);
  main.replaceChildren();
  showResults(main, search);
}

export function setUpResults() {
  const [main] = all("main[data-live]", HTMLElement);
  form.method = "get";
  form.addEventListener("submit", (event) => {
    if (isLong()) {
      event.preventDefault();
      location.assign(addressOfForm());
    } else if (main) {
      requests.withdraw();
      main.ariaBusy = "false";
    }
  });
  if (!main) return;
  followTyping(main);
  if (main.querySelector("[data-awaits-text]")) answerFragment(main);
  else completeLinks(main);
}
