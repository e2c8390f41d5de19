/** The ways from a file or folder into its history. */

import { all, toast } from "./dom.js";
import { command, onKeyFollow } from "./keys.js";
import { replaceAddress } from "./memory.js";
import { addressOfText, load } from "./server.js";

/** @import { Lines } from "./code/lines.js" */

/** Puts the commit into the address, so that the link shows the same lines for ever. */
async function pinAndCopy() {
  const isVersioned = document.querySelector("[data-to=history]") !== null;
  const commit = isVersioned ? await load(addressOfText("/ui/commit-id")) : "";
  if (commit === null) return;

  const link = new URL(location.href);
  for (const carrier of ["fi", "h", "mo"]) link.searchParams.delete(carrier);
  if (commit) link.searchParams.set("r", commit);
  replaceAddress(link);
  try {
    await navigator.clipboard.writeText(link.href);
    if (commit) toast("Link copied, pinned to this commit");
    else toast(isVersioned ? "Link copied. No commit holds this text yet." : "Link copied");
  } catch {
    toast("The browser allows no copying here. The address bar has the link.");
  }
}

/** @param {Lines} lines */
export function setUpFunctionHistory(lines) {
  if (!document.querySelector("[data-action=function-history]")) return;
  command("function-history", "f", () => {
    const number = lines.current();
    const isInFunction = lines
      .scopesAt(number)
      .some(({ first }) => lines.at(first)?.querySelector(".xf"));
    if (isInFunction || lines.at(number)?.querySelector(".xf")) {
      location.assign(addressOfText("/history", { line: String(number) }));
    } else {
      toast("Select a line of a function first");
    }
  });
}

/**
 * Carries a ticked version along to the other pages of a log.
 * @param {HTMLInputElement} radio
 */
function keepTicked(radio) {
  /** @param {string} address */
  const withVersion = (address) => {
    const link = new URL(address);
    link.searchParams.set(radio.name === "r1" ? "old" : "new", radio.value);
    return link.href;
  };
  for (const link of all(".pager a", HTMLAnchorElement)) link.href = withVersion(link.href);
  history.replaceState(null, "", withVersion(location.href));
}

export function setUpHistory() {
  // A click on what the page has ticked by itself is a choice too, and fires no change.
  for (const radio of all("#revisions [type=radio]", HTMLInputElement)) {
    radio.addEventListener("click", () => keepTicked(radio));
  }
  onKeyFollow("h", "[data-to=history]");
  if (document.querySelector(".browser")) command("copy-link", "y", pinAndCopy);
}
