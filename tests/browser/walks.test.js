/** Search, result, file, definition, references and Lines Matching, by each means of input. */

import assert from "node:assert/strict";

import { arrive, browserTests, line, press } from "./harness.js";

const visit = browserTests();

visit("the walk by mouse", { start: "/source/" }, async (page) => {
  await page.getByRole("combobox", { name: "Query" }).fill("load_table");
  await page.getByRole("button", { name: "Search", exact: true }).click();
  await page.waitForURL(/search\?full=load_table$/);
  await page.getByRole("link", { name: "5 Table *table" }).click();
  await arrive(page, "/source/xref/app/src/main.c#5");

  await line(page, 6).getByText("count_rows").click();
  await page.getByRole("menuitem", { name: "Go to definition" }).click();
  await arrive(page, "/source/xref/app/src/table.c#8");
  assert.match(await page.locator(".selected").innerText(), /int count_rows/);

  await line(page, 8).getByText("count_rows").click();
  await page.getByRole("menuitem", { name: "Find references" }).click();
  await page.waitForURL(/refs=count_rows/);
  assert.deepEqual(await page.locator(".group").allTextContents(), [
    "Definitions",
    "Uses",
    "Tests",
  ]);

  await page.getByTitle("Remove this filter").click();
  await page.getByRole("link", { name: "all 12 lines" }).click();
  await page.waitForURL(/\/source\/more\/lib\/report\.c/);
  assert.equal(await page.locator("h1").innerText(), "Lines Matching refs:count_rows");
  assert.equal(await page.getByText("in report()").count(), 12);
});

visit("the walk by keyboard", { start: "/help" }, async (page) => {
  await press(page, "/");
  await page.keyboard.type("load_table");
  await press(page, "Enter");
  await page.waitForURL(/search\?full=load_table/);
  await press(page, "k", "Enter");
  await arrive(page, "/xref/app/src/main.c#5");

  await press(page, "j", "Tab", "Tab", "Enter", "Enter");
  await arrive(page, "/xref/app/src/table.c#8");

  await press(page, "Tab", "Tab", "r");
  await page.waitForURL(/refs=count_rows/);
  await press(page, "j", "j", "Enter");
  await arrive(page, "/xref/app/src/table.c#8");

  await press(page, "j", "Tab", "m");
  await arrive(page, "/more/app/src/table.c?refs=table");
  await press(page, "k", "Enter");
  await arrive(page, "/xref/app/src/table.c#9");
});

visit("the walk without JavaScript", { start: "/", javaScriptEnabled: false }, async (page) => {
  await page.getByText("Fields").click();
  await page.getByLabel("Symbol", { exact: true }).fill("load_table");
  await press(page, "Enter");
  await page.getByRole("link", { name: "5 Table *table" }).click();
  await line(page, 6).getByText("count_rows").click();
  await arrive(page, "/xref/app/src/table.c?fi=count_rows#count_rows");
  assert.deepEqual(await page.locator("main button:visible").all(), []);

  await line(page, 8).getByText("count_rows").click();
  await page.locator(".hit", { hasText: "main.c" }).getByRole("link", { name: "Lines" }).click();
  await page.waitForURL(/\/more\//);
  assert.deepEqual(await page.locator("#more .l").allTextContents(), ["6", "7"]);

  await page.getByRole("link", { name: "Go to file" }).click();
  await page.locator("main").getByLabel("Go to file").fill("rprt");
  await press(page, "Enter");
  await page.getByRole("link", { name: "report.c" }).click();
  await arrive(page, "/xref/lib/report.c");
});
