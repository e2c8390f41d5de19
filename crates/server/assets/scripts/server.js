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
 * The address of something about a place in the text that the page shows. The server refuses it
 * once the file has changed.
 * @param {string} route
 * @param {Record<string, string>} [parameters]
 */
export function addressOfText(route, parameters = {}) {
  const version = document.querySelector(".code")?.getAttribute("data-version");
  return addressOfPath(route, version ? { version, ...parameters } : parameters);
}

/** @param {Response} response One that failed. */
async function report(response) {
  const { status, url } = response;
  // The page of a file answers this by offering the new version.
  const outdated = new CustomEvent("outdated", { detail: url, cancelable: true });
  if (status === 409 && !document.dispatchEvent(outdated)) return;
  if (status === 401) return toast(LOGGED_OUT);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  toast(page.querySelector(".cause")?.textContent ?? `The server answered with status ${status}`);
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
    await report(response);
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
