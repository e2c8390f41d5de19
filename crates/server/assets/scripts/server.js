/** Requests to the server's own endpoints. */

import { toast } from "./dom.js";

/** What the server's paths start with. */
export const base = document.body.dataset.base ?? "";

/**
 * @param {string} path
 * @param {URLSearchParams | Record<string, string>} parameters
 */
export function address(path, parameters) {
  return `${base}${path}?${new URLSearchParams(parameters)}`;
}

/**
 * The body at `url`, or null once the request is withdrawn or the user is told that it failed.
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
export async function load(url, signal) {
  try {
    const response = await fetch(url, { signal });
    if (response.ok) return await response.text();
    toast(`The server answered with status ${response.status}`);
  } catch {
    if (!signal?.aborted) toast("The server cannot be reached");
  }
  return null;
}

/** Requests of which only the newest matters. Withdrawing one stops the server's work on it. */
export class Newest {
  #controller = new AbortController();

  /**
   * @param {string} url
   * @param {number} [delay] Milliseconds in which a newer request may still replace this one.
   */
  async load(url, delay = 0) {
    this.withdraw();
    const { signal } = this.#controller;
    await new Promise((resolve) => setTimeout(resolve, delay));
    return load(url, signal);
  }

  withdraw() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}
