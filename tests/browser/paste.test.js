/** Pasting into the box: lines of code, a trace, and more than an address or the server takes. */

import assert from "node:assert/strict";

import { arrive, assertAccessible, browserTests, press } from "./harness.js";

/** @import { Page } from "playwright-core" */

const visit = browserTests();
const START = { start: "/", permissions: ["clipboard-read", "clipboard-write"] };

const TRACE = `#0  0x0000555555555171 in count_rows (table=0x0) at /home/me/app/src/table.c:9
#1  0x00005555555551a2 in main () at /home/me/app/src/main.c:6
#2  0x00007ffff7de824a in __libc_start_call_main () from /lib/x86_64-linux-gnu/libc.so.6
`;
const FRAMES = ["/xref/app/src/table.c#9", "/xref/app/src/main.c#6"];

/**
 * Pastes through the real clipboard, over all that the box holds.
 * @param {Page} page
 * @param {string} text
 */
async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.locator("[name=full]").focus();
  await press(page, "ControlOrMeta+a", "ControlOrMeta+v");
}

/**
 * Waits until the page says this about its reading.
 * @param {Page} page
 * @param {string} words
 */
function read(page, words) {
  return page.locator(".pagetitle", { hasText: words }).waitFor();
}

/** @param {Page} page */
function frames(page) {
  const links = page.locator(".parts > li > .hits a.s");
  return links.evaluateAll((all) => all.map((link) => link.getAttribute("href")));
}

visit("pasted lines lead to their places", START, async (page) => {
  for (const [text, place] of [
    ['  Table *table = load_table("a.csv");\n', "app/src/main.c#5"],
    ["return open_named(name, LIMIT);", "app/src/table.c#5"],
    ["int count_rows(Table *table) {\n\treturn table->rows;\n}", "app/src/table.c#8"],
    ["typedef struct Table { int rows; } Table;", "app/src/table.h#1"],
  ]) {
    await paste(page, text);
    await page.locator(`.hit:first-child a.s[href="/xref/${place}"]`).waitFor();
    await read(page, "Read as code");
    assert.equal(await page.locator(".completions:visible").count(), 0);
  }
  await assertAccessible(page);
});

visit("the other reading has an address, and ends with the text", START, async (page) => {
  await paste(page, "return rows;");
  await page.getByRole("link", { name: "Read as a query" }).click();
  await page.waitForURL(/as=query/);
  await read(page, "Searched return rows;");

  await paste(page, "return total;");
  await read(page, "Read as code");
});

visit("a trace keeps its lines and has a link for each frame", START, async (page) => {
  await paste(page, TRACE);
  await read(page, "Read as a stack trace: 2 of 3 frames found");
  assert.deepEqual(await frames(page), FRAMES);
  await assertAccessible(page);

  await page.waitForURL(/full=/);
  await page.reload();
  assert.equal(await page.locator("[name=full]").inputValue(), TRACE);
  await page.getByRole("link", { name: "6 int rows" }).click();
  await arrive(page, FRAMES[1]);
});

visit("the box is a line again once the trace is gone", START, async (page) => {
  await paste(page, TRACE);
  await press(page, "ControlOrMeta+a");
  await page.keyboard.type("load_table");
  assert.equal(await page.getByRole("combobox", { name: "Query" }).inputValue(), "load_table");
  await read(page, "Searched load_table");
});

visit("Enter sends a trace from any page", { ...START, start: "/help" }, async (page) => {
  await paste(page, TRACE);
  await press(page, "Enter");
  await read(page, "Read as a stack trace");
  assert.deepEqual(await frames(page), FRAMES);
});

for (const start of ["/", "/xref/app/"]) {
  visit(
    `a paste too long for an address is shared from ${start}`,
    { ...START, start },
    async (page) => {
      const long = `${TRACE}${"\n".repeat(30_000)}The end`;
      await paste(page, long);
      await (start === "/" ? read(page, "a stack trace") : press(page, "Enter"));
      await page.waitForURL(/fragment=1.*#full=/);

      const other = await page.context().newPage();
      await other.goto(page.url());
      await read(other, "a stack trace");
      assert.deepEqual(await frames(other), FRAMES);
      assert.equal(await other.locator("[name=full]").inputValue(), long);
      await other.getByRole("link", { name: "Question" }).click();
      await read(other, "Read as a question");
    },
  );
}

visit("a paste of megabytes is refused, and the limit named", START, async (page) => {
  await paste(page, "int rows;\n".repeat(300_000));
  await page.getByRole("alert").getByText("over the limit of 256 KiB").waitFor();
  assert.equal(await page.locator("[name=full]").inputValue(), "");
  await assertAccessible(page);
});

visit("pasted markup stays text", START, async (page) => {
  await paste(page, `<script>document.title = "ran"</script><img src="logo.svg" alt=""`);
  await page.getByRole("link", { name: "page.html" }).waitFor();
  await paste(page, `</textarea><img src=x onerror="alert(1)">\n${TRACE}`);
  await read(page, "a stack trace");
  assert.equal(await page.locator("main :is(img, script)").count(), 0);
});

visit("a trace needs no script", { start: "/help", javaScriptEnabled: false }, async (page) => {
  await page.getByLabel("Code, a log or a stack trace").fill(TRACE);
  await page.getByRole("button", { name: "Find the lines" }).click();
  await page.getByRole("link", { name: "6 int rows" }).click();
  await arrive(page, FRAMES[1]);
});
