/** Choices that last. They are classes of the root element, which the server sets from a cookie. */

import { all, one, onAction } from "./dom.js";
import { replaceAddress } from "./memory.js";
import { base } from "./server.js";

const YEAR_IN_SECONDS = 365 * 24 * 60 * 60;
const chosen = document.documentElement.classList;

/**
 * @param {string} name
 * @param {string} value
 */
export function setCookie(name, value) {
  document.cookie = `${name}=${value}; path=${base || "/"}; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
}

/** @param {string} name */
export function prefers(name) {
  return chosen.contains(name);
}

/**
 * @param {string} name
 * @param {boolean} [isOn] Left out, the preference is switched.
 */
export function prefer(name, isOn) {
  chosen.toggle(name, isOn);
  setCookie("fathom", [...chosen].join("."));
}

/** @param {string} name Empty for none. */
function chooseArchitecture(name) {
  setCookie("fathom-arch", encodeURIComponent(name));
  // The parameter would overrule the cookie.
  const url = new URL(location.href);
  url.searchParams.delete("arch");
  replaceAddress(url);
  location.reload();
}

export function setUpPreferences() {
  onAction("theme", () => {
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const wasDark = prefers("dark") || (systemIsDark && !prefers("light"));
    // Choosing the system's own theme goes back to following the system.
    prefer("dark", !wasDark && !systemIsDark);
    prefer("light", wasDark && systemIsDark);
  });

  const shortcuts = one("#use-keys", HTMLInputElement);
  shortcuts.checked = !prefers("no-keys");
  shortcuts.addEventListener("change", () => prefer("no-keys", !shortcuts.checked));

  for (const picker of all("#architecture", HTMLSelectElement)) {
    picker.addEventListener("change", () => chooseArchitecture(picker.value));
  }
}
