/** What scripts add to files and folders. */

import assert from "node:assert/strict";

import { arrive, assertAccessible, browserTests, isInView, line, press } from "./harness.js";

const visit = browserTests();
const MAIN = "/xref/app/src/main.c";

visit("identifiers are highlighted in several colours", { start: MAIN }, async (page) => {
  await line(page, 6).getByText("count_rows").click();
  await page.getByRole("menuitemcheckbox", { name: "green" }).click();
  await line(page, 5).getByText("table", { exact: true }).hover();
  await press(page, "2");
  assert.equal(await page.locator('.code [data-mark="2"]').count(), 2);
  assert.equal(await page.locator('.code [data-mark="1"]').count(), 3);

  await press(page, "n", "n");
  assert.equal(await line(page, 7).locator(":focus").innerText(), "table");
  await press(page, "8");
  assert.equal(await page.locator(".code [data-mark]").count(), 0);
});

visit("a file and its menu are accessible", { start: "/xref/app/src/table.c#5" }, async (page) => {
  await line(page, 5).getByText("LIMIT").click();
  await press(page, "3", "1");
  await assertAccessible(page);
  await press(page, "Escape");
  assert.equal(await page.locator(":focus").innerText(), "LIMIT");
  await page.goto("/more/app/src/table.c?defs=table");
  await assertAccessible(page);
});

const clipboard = ["clipboard-read", "clipboard-write"];
visit("a range of lines has a link", { start: MAIN, permissions: clipboard }, async (page) => {
  await line(page, 7).getByRole("link").first().click();
  await line(page, 5)
    .getByRole("link")
    .first()
    .click({ modifiers: ["Shift"] });
  await press(page, "y");
  await page.getByText("Link copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(link.endsWith(`${MAIN}#5-7`), link);

  await page.goto("/");
  await page.goto(link);
  assert.deepEqual(await page.locator(".selected > .l").allTextContents(), ["5", "6", "7"]);
});

visit("copied code has no line numbers", { start: "/xref/app/src/table.c" }, async (page) => {
  const copied = await page.locator(".code").evaluate((code) => {
    getSelection().selectAllChildren(code);
    return getSelection().toString();
  });
  assert.ok(
    copied.includes("LIMIT 100\n\nTable *load_table(const char *name) {\n  return"),
    copied,
  );
});

visit("the scope stays pinned, and folds", { start: `${MAIN}#140` }, async (page) => {
  await page.locator(".pinned").getByText("long_sum").waitFor();
  assert.equal(await page.locator(".outline [aria-current]").innerText(), "long_sum");

  await press(page, "z");
  assert.ok(await line(page, 140).isHidden());
  await press(page, "l");
  await page.keyboard.type("150\n");
  await line(page, 150).waitFor();
  assert.ok(await isInView(line(page, 150)));

  await page.getByRole("button", { name: "Lines 4 to 8" }).click();
  assert.deepEqual(
    [await line(page, 5).isHidden(), await line(page, 10).isHidden()],
    [true, false],
  );
});

visit("the outline filters and the tree opens in place", { start: MAIN }, async (page) => {
  await press(page, "o");
  await page.keyboard.type("sum\n");
  await arrive(page, `${MAIN}#10`);

  await page.getByRole("button", { name: "Contents of lib" }).click();
  await page.locator(".tree").getByText("report.c").waitFor();
  await press(page, "e", "ArrowDown", "Enter");
  await arrive(page, "/xref/app/src/table.c");
  await press(page, "u");
  await arrive(page, "/xref/app/src/");
});

visit("nothing in the source runs", { start: "/xref/app/" }, async (page) => {
  assert.equal(await page.getByAltText("Logo").evaluate((image) => image.naturalWidth), 40);
  await assertAccessible(page);
  for (const target of [
    "xref/app/",
    "xref/app/logo.svg",
    "xref/app/page.html",
    "raw/app/page.html",
  ]) {
    await page.goto(`/${target}`);
    assert.notEqual(await page.title(), "ran");
  }
});

visit("only what is in view of a huge file is laid out", { start: "/" }, async (page) => {
  const laidOut = (/** @type {string} */ selector) =>
    page.evaluate((selector) => {
      const parts = [...document.querySelectorAll(selector)];
      return parts.filter((part) => part.checkVisibility({ contentVisibilityAuto: true })).length;
    }, selector);

  await page.goto("/xref/big/tall.c#59005");
  await page.waitForFunction(() => document.querySelector(".pinned").textContent.includes("part_"));
  const selected = await page.evaluateHandle(() => document.querySelector(".selected"));
  assert.ok(await isInView(selected));
  assert.ok((await laidOut(".code > div > div")) < 1000);

  await page.goto("/xref/big/wide.c#2");
  assert.ok(await isInView(line(page, 2)));
  assert.ok((await line(page, 1).textContent()).endsWith("far_end };"));
});

const TALL = "/xref/big/tall.c";

visit("a long file comes to be whole by itself", { start: `${TALL}#30005` }, async (page) => {
  await page.waitForFunction(() => !document.querySelector(".deferred"));
  assert.equal(await page.locator(".code > div > div").count(), 60_000);
  assert.equal(await page.locator(".code .twist").count(), 6000);
  assert.ok(await isInView(line(page, 30_005)));
});

visit("a long file can be used before all of it is parsed", { start: "/" }, async (page) => {
  // Without timers, only what is needed gets parsed.
  await page.addInitScript(() => Object.assign(globalThis, { setTimeout: () => 0 }));
  await page.goto(`${TALL}#part_5000`);
  assert.deepEqual(await page.locator(".selected > .l").allTextContents(), ["50001"]);
  assert.equal(await line(page, 20_001).count(), 0);

  await page.goto(`${TALL}#20090-20400`);
  await page.waitForFunction(() => document.querySelectorAll(".selected").length === 311);
  await page.goto(`${TALL}#38399`);
  await page.locator(".selected").getByText("38399").waitFor();
  // Nothing is pinned while the top line is the first or the last of a function.
  await page.waitForFunction(() => {
    if (document.querySelector(".pinned").textContent.includes("part_383")) return true;
    scrollBy(0, 4);
    return false;
  });
  await press(page, "z");
  assert.ok(await line(page, 38_400).isHidden());

  await page.evaluate(() => scrollTo(0, document.body.scrollHeight / 6));
  await line(page, 10_000).waitFor({ state: "attached" });
  assert.equal(await line(page, 5001).count(), 0);

  await page.evaluate(() => dispatchEvent(new Event("blur")));
  assert.equal(await page.locator(".deferred").count(), 0);
  assert.ok(await page.locator(".code").evaluate((code) => code.textContent.includes("part_500(")));
});

const plain = { start: `${TALL}#59005`, javaScriptEnabled: false };
visit("a long file has its lines without scripts", plain, async (page) => {
  const { x, y } = await line(page, 59_005).getByText("n", { exact: true }).boundingBox();
  const number = await page.locator('a[name="59005"]').boundingBox();
  assert.ok(y > 0 && y < page.viewportSize().height && number.x + number.width < x);
});

const phone = { start: MAIN, viewport: { width: 360, height: 700 }, hasTouch: true };
visit("every page fits a phone", phone, async (page) => {
  await page.getByRole("button", { name: "Show or hide the outline" }).tap();
  await page.locator(".outline").getByText("long_sum").tap();
  await arrive(page, `${MAIN}#10`);
  assert.ok(await page.locator(".outline").isHidden());

  const results = "/search?full=count_rows";
  for (const target of [MAIN, "/", "/help", "/xref/app/", "/more/lib/report.c?refs=t", results]) {
    await page.goto(target);
    assert.ok(await page.evaluate(() => document.body.scrollWidth <= innerWidth), target);
  }
  await assertAccessible(page);
});
