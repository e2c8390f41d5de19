/** Comparing releases, reading a timeline, and choosing versions across the pages of a log. */

import assert from "node:assert/strict";

import { arrive, assertAccessible, browserTests, line, press } from "./harness.js";
import { writeRepository } from "./repository.js";

const visit = browserTests(writeRepository, "--revisions", "v*");

/**
 * @param {import("playwright-core").Page} page
 * @param {string} control
 * @param {string} revision
 */
async function pick(page, control, revision) {
  await page.locator("[data-action=side]", { hasText: control }).click();
  await page.getByRole("combobox", { name: "Branch, tag or commit" }).fill(revision);
  await press(page, "Enter");
}

visit("two distant releases are compared", { start: "/xref/kiln/" }, async (page) => {
  await pick(page, "Compare", "v1.0");
  await arrive(page, "/compare/kiln?new=HEAD&old=v1.0");
  await pick(page, "To", "v2.0");
  await page.getByRole("heading", { name: "Compare v1.0 → v2.0" }).waitFor();
  await page.getByText("old/kiln.c → src/kiln.c").waitFor();
  await assertAccessible(page);

  await page.getByRole("link", { name: "Functions and types" }).click();
  await page.getByRole("heading", { name: "Changed body" }).waitFor();
  assert.deepEqual(await page.locator(".definition > a").allInnerTexts(), ["fire", "warm"]);
  await assertAccessible(page);

  await page.getByRole("link", { name: "Diff" }).first().click();
  await page.getByRole("link", { name: "kiln/old/kiln.c in v1.0" }).waitFor();
  await page.waitForLoadState();
  await pick(page, "From", "v1.1");
  await page.getByRole("link", { name: "kiln.c in v1.1" }).waitFor();
  assert.equal(await page.locator(".tally").innerText(), "+2 −2");
});

visit("a symbol's menu leads to its timeline", { start: "/xref/kiln/src/kiln.c" }, async (page) => {
  await line(page, 4).getByText("fire").click();
  await page.getByRole("menuitem", { name: "Timeline of releases" }).click();
  await arrive(page, "/timeline/kiln?name=fire");
  const events = await page.locator(".timeline h2").allInnerTexts();
  assert.deepEqual(events, ["v1.0 added", "v1.1 moved", "v2.0 changed"]);
  await assertAccessible(page);

  await page.getByTitle("v2.0: changed").click();
  const last = page.locator(".timeline > :target");
  assert.match(await last.locator("td.added").innerText(), /heat \/ steps/);
  await last.getByRole("link", { name: "Mend the leak of heat" }).click();
  await page.getByRole("link", { name: "Tags, branches and backports" }).click();
  await page.getByText("First released in v2.0").waitFor();
  await assertAccessible(page);
});

const LOG = "/history/kiln/src/kiln.c?n=1&start=1";

visit("a version stays ticked on the other pages of a log", { start: LOG }, async (page) => {
  await page.getByRole("radio", { name: "Compare to" }).click();
  await page.getByRole("link", { name: "Next" }).click();
  await page.getByText("ticked on another page").waitFor();
  await assertAccessible(page);
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("link", { name: "kiln/old/kiln.c in" }).waitFor();
  assert.equal(await page.locator(".tally").innerText(), "+3 −0");
});
