/**
 * Opens the page of a file in a new Chromium, and presses the key that selects a line. Prints the
 * milliseconds from the request until the selection is drawn, and the number of the last line.
 * With `whole` after the address, the time runs on until all lines are parsed.
 */

import { PATIENCE, launchChromium } from "../../tests/browser/harness.js";

/** Resolves to the page's age, once the next frame has been drawn. */
function afterNextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  });
}

const browser = await launchChromium();
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(2 * PATIENCE);
  await page.goto(process.argv[2]);
  await page.keyboard.press("j");
  await page.waitForFunction(() => location.hash);
  if (process.argv[3] === "whole") {
    await page.waitForFunction(() =>
      [...document.querySelector(".code").children].every((run) => !run.matches(".deferred")),
    );
  }
  const milliseconds = await page.evaluate(afterNextFrame);
  const lastLine = await page.evaluate(() =>
    [...document.querySelectorAll(".code :is(a.l, a.hl)")].at(-1)?.getAttribute("name"),
  );
  console.log(`${milliseconds} ${lastLine}`);
} finally {
  await browser.close();
}
