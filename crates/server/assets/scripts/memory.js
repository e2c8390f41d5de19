/**
 * What a page keeps for when Back or a reload returns to it. The history's entry holds only a key,
 * since browsers limit how often an entry may be changed.
 */

function keyOfEntry() {
  if (!history.state?.key) history.replaceState({ key: Math.random().toString(36).slice(2) }, "");
  return history.state.key;
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [key] Whom it is kept for, if not the present entry.
 */
export function remember(name, value, key = keyOfEntry()) {
  try {
    sessionStorage.setItem(`${name} ${key}`, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden, and the page works without.
  }
}

/**
 * @param {string} name
 * @param {string} [key]
 */
export function recall(name, key = history.state?.key) {
  try {
    return JSON.parse(sessionStorage.getItem(`${name} ${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Changes the address, and keeps what is remembered for it.
 * @param {string | URL} address
 */
export function replaceAddress(address) {
  history.replaceState(history.state, "", address);
}
