/** Offers the new version of a file that has changed since its page was loaded. */

import { onAction, one } from "../dom.js";
import { addressOfText } from "../server.js";

export function setUpVersion() {
  const offer = one(".outdated > p", HTMLElement);
  const own = new URL(addressOfText("/ui/version"), location.href);
  document.addEventListener("outdated", (event) => {
    const asked = event instanceof CustomEvent ? new URL(event.detail, own).searchParams : null;
    if (asked?.get("version") !== own.searchParams.get("version")) return;
    event.preventDefault();
    offer.hidden = false;
  });
  onAction("reload", () => location.reload());

  // Whoever comes back to the page may have been editing the file. Nobody asked, so a failure is
  // not reported.
  const check = async () => {
    const response = offer.hidden ? await fetch(own).catch(() => null) : null;
    if (response?.status === 409) offer.hidden = false;
  };
  addEventListener("focus", check);
  addEventListener("pageshow", (event) => event.persisted && check());
}
