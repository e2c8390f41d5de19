/** What scripts add to searching. */

import assert from "node:assert/strict";

import { arrive, assertAccessible, browserTests, press, Site } from "./harness.js";

const visit = browserTests();

visit("results follow the typing, and Back returns to them", { start: "/" }, async (page) => {
  await page.locator("[name=full]").pressSequentially("open_nam");
  await page.locator("main").getByText("Searched open_nam*").waitFor();
  await page.getByRole("option", { name: "open_named" }).waitFor();
  await assertAccessible(page);

  await press(page, "ArrowDown", "Enter");
  await page.locator("main").getByText("Searched open_named (").waitFor();
  await page.getByRole("link", { name: "table.c" }).click();
  await arrive(page, "/xref/app/src/table.c");
  await page.goBack();
  await page.locator("main").getByText("Searched open_named (").waitFor();
});

visit("paths complete, and a bad query is explained at once", { start: "/" }, async (page) => {
  const box = page.locator("[name=full]");
  await box.fill("rows path:tab");
  await page.getByRole("option", { name: "table.h" }).click();
  assert.equal(await box.inputValue(), "rows path:table.h");

  await box.fill('refs:rows "open');
  await page.getByRole("heading", { name: "This quote is never closed" }).waitFor();
  await assertAccessible(page);
  await box.fill("");
  await page.getByRole("heading", { name: "Projects" }).waitFor();
});

visit(
  "the picker narrows, and is remembered",
  { start: "/search?refs=count_rows" },
  async (page) => {
    await page.getByTitle("Choose projects").click();
    await page.getByLabel("Projects", { exact: true }).selectOption("lib");
    await page.locator("main").getByText("Results 1 – 1 of 1").waitFor();
    await assertAccessible(page);
    await page.goto("/");
    assert.equal(await page.getByTitle("Choose projects").innerText(), "lib");
  },
);

visit("context opens in place", { start: "/search?full=open_named&xrd=1" }, async (page) => {
  await press(page, "j", "c");
  await page.getByRole("button", { name: "Context", pressed: true }).waitFor();
  const numbers = await page.locator(".con .l").allTextContents();
  assert.deepEqual(numbers, ["2", "3", "4", "5", "6", "7", "8"]);
  await assertAccessible(page);
  await page.getByRole("button", { name: "Context" }).click();
  await page.locator(".near").first().waitFor({ state: "detached" });
});

visit("a search can keep to the folder in view", { start: "/xref/app/tests/" }, async (page) => {
  await page.getByLabel("in tests/").check();
  await page.locator("[name=full]").fill("count_rows");
  await press(page, "Enter");
  await arrive(page, "/xref/app/tests/table_test.c?fi=1#1");
});

visit("the finder opens a file from a few letters", { start: "/help" }, async (page) => {
  await assertAccessible(page);
  await press(page, "t");
  await page.keyboard.type("tbltst");
  await page.getByRole("option", { name: "table_test.c", selected: true }).waitFor();
  await assertAccessible(page);
  await press(page, "Enter");
  await arrive(page, "/xref/app/tests/table_test.c");
});

visit("the keys are listed, and can be turned off", { start: "/help" }, async (page) => {
  await press(page, "?");
  await assertAccessible(page);
  await page.getByLabel("Use these shortcuts").uncheck();
  await page.reload();
  await press(page, "t");
  assert.equal(await page.locator("dialog[open]").count(), 0);
});

visit("the theme is remembered", { start: "/" }, async (page) => {
  await assertAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.getByRole("button", { name: "Switch theme" }).click();
  await page.reload();
  const scheme = await page.evaluate(() => getComputedStyle(document.body).colorScheme);
  assert.equal(scheme, "light");
});

visit("a page that waits for the first index loads by itself", { start: "/" }, async (page) => {
  const site = new Site();
  try {
    // The server refuses to index the index's own folder, so the test decides when there is one.
    await site.serve(site.indexFolder);
    await page.goto(site.origin);
    await page.getByRole("heading", { name: "Indexing failed" }).waitFor();
    await assertAccessible(page);
    site.index();
    await page.getByRole("heading", { name: "Projects" }).waitFor();
    await page.goto("about:blank");
  } finally {
    await site.close();
  }
});
