/** Follows the first indexing, and loads the page that was asked for once it is done. */

import { base, load } from "./server.js";

const INTERVAL = 400;

/** @param {HTMLElement} report */
export async function followProgress(report) {
  const html = await load(`${base}/ui/progress`);
  if (html === "") return location.reload();
  if (html !== null) report.innerHTML = html;
  setTimeout(followProgress, INTERVAL, report);
}
