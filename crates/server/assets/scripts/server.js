/** Requests to the server's own endpoints. */

import { toast } from "./dom.js";

/** What the server's paths start with. */
export const base = document.body.dataset.base ?? "";

const LOGGED_OUT = "You are no longer logged in; reload the page";

const { path = "", revision, searchable } = document.body.dataset;

/**
 * @param {string} route
 * @param {URLSearchParams | Record<string, string>} parameters
 * @param {string | undefined} inRevision
 */
function join(route, parameters, inRevision) {
  const query = new URLSearchParams(parameters);
  if (inRevision) query.set("r", inRevision);
  return `${base}${route}?${query}`;
}

/**
 * The address of something about the whole index, in the chosen revision if that can be searched.
 * @param {string} route
 * @param {URLSearchParams | Record<string, string>} parameters
 */
export function address(route, parameters) {
  return join(route, parameters, searchable === undefined ? undefined : revision);
}

/**
 * The address of something about the page's own file or folder, in the page's revision.
 * @param {string} route
 * @param {Record<string, string>} [parameters]
 */
export function addressOfPath(route, parameters = {}) {
  return join(
    `${route}/${path.split("/").map(encodeURIComponent).join("/")}`,
    parameters,
    revision,
  );
}

/**
 * The body at `url`, or null once the request is withdrawn or the user is told that it failed.
 * @param {string} url
 * @param {AbortSignal} [signal]
 * @param {URLSearchParams} [body] A form to post.
 */
export async function load(url, signal, body) {
  try {
    const response = await fetch(url, { signal, body, method: body ? "POST" : "GET" });
    if (response.ok) return await response.text();
    const { status } = response;
    toast(status === 401 ? LOGGED_OUT : `The server answered with status ${status}`);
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
   * @param {URLSearchParams} [body] A form to post.
   */
  async load(url, delay = 0, body = undefined) {
    this.withdraw();
    const { signal } = this.#controller;
    await new Promise((resolve) => setTimeout(resolve, delay));
    return load(url, signal, body);
  }

  withdraw() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}
