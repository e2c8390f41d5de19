/** The search form: its addresses, remembered projects, fields, completions and the finder. */

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { writeFixture } from "./fixture.js";
import { arrive, browserTests, press } from "./harness.js";

/** @import { Page } from "playwright-core" */

const visit = browserTests((root) => {
  writeFixture(root);
  const classes = "struct Map { void draw() {} };\nstruct Pen { void drag() {} void drop() {} };\n";
  writeFileSync(join(root, "lib/shapes.cpp"), classes);
});

/** @param {Page} page */
function hits(page) {
  return page.locator("td.f a").allTextContents();
}

/**
 * @param {Page} page
 * @param {string} words
 */
function searched(page, words) {
  return page.locator(".pagetitle", { hasText: words }).waitFor();
}

/**
 * Holds back the answers to a route until the function that this gives is called.
 * @param {Page} page
 * @param {RegExp} route
 */
async function holdBack(page, route) {
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(undefined)));
  await page.route(route, (request) => released.then(() => request.continue()));
  return release;
}

visit("the results for an unfinished word survive a reload", { start: "/" }, async (page) => {
  await page.locator("[name=full]").fill("open_nam");
  await page.waitForURL(/open_nam/);
  await page.reload();
  await searched(page, "Searched open_nam* (");
  assert.deepEqual(await hits(page), ["table.c"]);
});

visit("a remembered project only fills in the form", { start: "/" }, async (page) => {
  await page.getByTitle("Choose projects").click();
  await page.getByLabel("Projects", { exact: true }).selectOption("lib");

  await page.goto("/search?refs=count_rows&n=2&start=2");
  await searched(page, "Results 3 – 4 of 5");
  await page.goto("/");
  await page.locator(".starters a").first().click();
  await searched(page, "Results 1");

  await page.goto("/");
  await page.locator("[name=full]").fill("count_rows");
  await page.waitForURL(/project=lib/);
  assert.deepEqual(await hits(page), ["report.c"]);
  await page.locator("[name=full]").fill("count_rows project:app");
  await searched(page, "of 4");

  await page.goto("/xref/app/tests/");
  await page.getByLabel("in tests/").check();
  await page.locator("[name=full]").fill("count_rows");
  await press(page, "Enter");
  await arrive(page, "/xref/app/tests/table_test.c?fi=1#1");
});

const NARROWED = "/search?full=count_rows&path=tests&type=c&xrd=1";

visit("closed fields do not apply, and keep their text", { start: NARROWED }, async (page) => {
  const fields = page.getByTitle("One box for each field");
  await fields.click();
  await searched(page, "of 5");
  await fields.click();
  await searched(page, "of 1");
  await fields.click();
  await page.locator("[name=full]").press("Enter");
  await arrive(page, "/search?full=count_rows");
});

visit(
  "without a script, fields in use stay open",
  { start: NARROWED, javaScriptEnabled: false },
  async (page) => {
    await page.getByTitle("One box for each field").click();
    assert.ok(await page.getByLabel("File path").isVisible());
  },
);

visit("a completion replaces the whole word, and Tab accepts it", { start: "/" }, async (page) => {
  const box = page.locator("[name=full]");
  await box.fill("opxyz rows");
  await press(page, "Home", "ArrowRight", "ArrowRight", "e");
  await page.getByRole("option", { name: "open_named" }).waitFor();
  await press(page, "Tab");
  assert.equal(await box.inputValue(), "open_named rows");

  await press(page, "Tab");
  assert.notEqual(await page.evaluate(() => document.activeElement?.getAttribute("name")), "full");
});

visit("a qualifier narrows the completions", { start: "/" }, async (page) => {
  const box = page.locator("[name=full]");
  await box.fill("defs:Pen::dr");
  await page.getByRole("option", { name: "drop" }).click();
  assert.equal(await box.inputValue(), "defs:Pen::drop");

  await box.fill("defs:Map::");
  await page.getByRole("option", { name: "draw" }).waitFor();
  assert.equal(await page.locator(".completions a").count(), 1);
});

visit("Tab waits for the completions of what is typed", { start: "/" }, async (page) => {
  await page.locator("[name=full]").fill("defs:dr");
  await page.getByRole("option", { name: "drag" }).waitFor();
  const release = await holdBack(page, /\/ui\/complete/);
  await press(page, "o", "Tab");
  release();
  await searched(page, "Searched defs:drop (");
});

visit("Enter in the finder waits for a late answer", { start: "/help" }, async (page) => {
  await press(page, "t");
  await page.keyboard.type("report");
  await page.getByRole("option", { name: "report.c", selected: true }).waitFor();
  const release = await holdBack(page, /\/ui\/files/);
  await press(page, "ControlOrMeta+a");
  await page.keyboard.type("tbltst");
  await press(page, "Enter");
  release();
  await arrive(page, "/xref/app/tests/table_test.c");
});
