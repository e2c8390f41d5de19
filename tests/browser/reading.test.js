/** Reading a file, in both browsers: its place, its names, their uses, and documents. */

import assert from "node:assert/strict";

import { writeFiles } from "./fixture.js";
import {
  arrive,
  assertAccessible,
  crossBrowserTests,
  doubleClick,
  isInView,
  line,
  press,
} from "./harness.js";
import { DEEP, FILES, TILL, changeFile } from "./reading.js";

const visit = crossBrowserTests((source) => writeFiles(source, FILES));
const LONG = "/xref/shop/long.c";
const SALE = "/xref/shop/sale.c";
const GUIDE = "/xref/shop/docs/guide.md";
const NEWS = "/xref/shop/docs/news.md";

const name = (page, number, text) => line(page, number).getByText(text, { exact: true });
const selectedText = (page) => page.evaluate(() => getSelection().toString());

/** Waits until what has been done so far is drawn. */
function frames(page) {
  const next = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return page.evaluate(next).then(() => page.evaluate(next));
}

/** The number of the line that is drawn at a height, once one is. */
async function lineAt(page, y) {
  await frames(page);
  const found = await page.waitForFunction((y) => {
    const stack = document.elementsFromPoint(innerWidth / 2, y);
    return stack.find((it) => it.matches(".code > div > div"))?.querySelector("a").name;
  }, y);
  return Number(await found.jsonValue());
}

/** Scrolls as a reader does, so that the runs on the way get their real heights. */
async function scrollDown(page, times) {
  for (let time = 0; time < times; time += 1) {
    await page.evaluate(() => scrollBy(0, 3000));
    await frames(page);
  }
}

visit("reload and Back return to the line that was being read", { start: LONG }, async (page) => {
  await scrollDown(page, 5);
  const read = await lineAt(page, 200);
  await page.reload();
  assert.equal(await lineAt(page, 200), read);
  await page.goto("/help");
  await page.goBack();
  assert.equal(await lineAt(page, 200), read);

  // The driver would scroll the page before it clicks.
  const entry = await page.locator(".outline").getByText("part_1", { exact: true }).boundingBox();
  await page.mouse.click(entry.x + 40, entry.y + 8);
  await page.locator(".selected").getByText("part_1").waitFor();
  await page.evaluate(() => scrollBy(0, 900));
  const further = await lineAt(page, 200);
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => !document.querySelector(".selected"));
  assert.equal(await lineAt(page, 200), read);
  await page.evaluate(() => history.forward());
  await page.locator(".selected").waitFor({ state: "attached" });
  assert.equal(await lineAt(page, 200), further);
});

visit("folding and wrapping stay in the function", { start: `${LONG}#3250` }, async (page) => {
  const { y } = await line(page, 3250).boundingBox();
  await press(page, "w");
  assert.equal(await lineAt(page, y + 5), 3250);
  await press(page, "w", "Z");
  assert.equal(await lineAt(page, y + 5), 3201);
  await press(page, "Z");
  assert.equal(await lineAt(page, y + 5), 3250);

  // After a reload, no run is drawn yet where this lands.
  await page.reload();
  await page.evaluate(() => document.querySelector(".code").children[9].scrollIntoView());
  await page.locator(".pinned").getByText("part_11").waitFor();
});

visit("identifiers are selected as text is", { start: SALE }, async (page) => {
  const [ring, menu] = [name(page, 3, "ring"), page.getByRole("menu")];
  await doubleClick(ring);
  assert.equal(await selectedText(page), "ring");
  assert.ok(await menu.isHidden());

  const [from, to] = [await name(page, 4, "ring"), await name(page, 4, "tip")];
  const [start, end] = [await from.boundingBox(), await to.boundingBox()];
  await page.mouse.move(start.x + 1, start.y + 8);
  await page.mouse.down();
  await page.mouse.move(end.x + end.width - 1, end.y + 8, { steps: 4 });
  await page.mouse.up();
  assert.equal(await selectedText(page), "ring(tip");
  assert.ok(await menu.isHidden());

  await ring.click();
  await menu.waitFor();
  await press(page, "Escape");
  await line(page, 1).getByText("till.h").click();
  await arrive(page, "/xref/shop/till.h");
});

visit("go-to-line says what it cannot find", { start: LONG }, async (page) => {
  const goTo = async (text) => {
    await page.getByLabel("Line, range or name").fill(text);
    await press(page, "Enter");
  };
  await press(page, "l");
  await goTo("part_x");
  await page.getByRole("alert").getByText("This file defines nothing called part_x").waitFor();
  await goTo("9000");
  await page.getByRole("alert").getByText("the last one here is 4000").waitFor();
  await goTo("long.c:3301:12");
  await arrive(page, "#3301:12");
  assert.equal(await line(page, 3301).locator(":focus").textContent(), "part_33");
  assert.ok(await isInView(line(page, 3301)));
});

visit(
  "the hover renders a comment, or blames the server",
  { start: SALE },
  async (page, errors) => {
    await name(page, 3, "ring").hover();
    const comment = page.getByRole("tooltip").locator(".documentation");
    assert.deepEqual(await comment.locator("code").first().textContent(), "cents");
    assert.match(await comment.textContent(), /List<T> and __init__ <img/);
    await assertAccessible(page);

    await page.route(/ui\/name/, (route) => route.abort());
    await name(page, 2, "sell").focus();
    await press(page, "i");
    await page.getByText("The server cannot be reached").waitFor();
    await frames(page);
    assert.equal(await page.getByText("Nothing in the index").count(), 0);
    errors.splice(0, Infinity, ...errors.filter((error) => !error.includes("net::ERR_FAILED")));
  },
);

visit("a page answers only for its own version", { start: "/" }, async (page, errors, site) => {
  const change = (text) => changeFile(site, "shop/till.c", TILL.replace("\n", `\n${text}\n`));
  await change("int first;");
  await page.goto("/xref/shop/till.c");
  await name(page, 3, "ring").focus();
  await press(page, "U");
  await page.locator(".excerpt .chosen").waitFor();
  await change("int other;");
  await name(page, 2, "first").hover();
  await page.getByText("This file has changed since the page was loaded").waitFor();
  assert.ok(await page.getByRole("tooltip").isHidden());
  await assertAccessible(page);
  await page.getByRole("button", { name: "Show the new version" }).click();
  await name(page, 2, "other").waitFor();
  await page.waitForLoadState();
  assert.ok(await page.locator(".uses").isHidden());

  await change("int third;");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await page.getByRole("button", { name: "Show the new version" }).waitFor();
  await name(page, 2, "other").focus();
  await press(page, "d");
  await page.getByRole("link", { name: "Show the new version" }).click();
  await page.locator(".selected").getByText("third").waitFor();
  errors.splice(0, Infinity, ...errors.filter((error) => !error.includes("409")));
});

visit("uses are stepped through beside the file", { start: SALE }, async (page) => {
  const pane = page.getByRole("complementary", { name: "Uses of ring" });
  const previewed = (place) => pane.getByRole("link", { name: place }).waitFor();
  await name(page, 3, "ring").click();
  await page.getByRole("menuitem", { name: "Find uses" }).click();
  await previewed("sale.c:3");
  await assertAccessible(page);
  await press(page, "]");
  await previewed("sale.c:4");
  await press(page, "ArrowUp", "[");
  await previewed("many.c:13");
  assert.equal(await pane.locator(".excerpt .chosen").textContent(), "13  ring(11);");
  assert.ok(page.url().endsWith(SALE));

  await press(page, "Enter");
  await arrive(page, "/xref/shop/many.c#13");
  await previewed("many.c:13");
  await page.goBack();
  await previewed("many.c:13");
  await pane.getByLabel("Only in these paths").fill("sale");
  await press(page, "Enter");
  await pane.getByText("1 of 2").waitFor();
  await press(page, "Escape");
  assert.ok(await page.locator(".uses").isHidden());
});

visit("the call tree lists every call", { start: "/related?name=ring" }, async (page) => {
  await page.getByText("11 more calls").click();
  await page.locator(".relatives").getByRole("link", { name: "Callers of sell" }).click();
  await page.getByText("No callers").waitFor();
  await assertAccessible(page);
  await page.getByRole("link", { name: "13 ring(11);" }).click();
  await arrive(page, "/xref/shop/many.c#13");
});

visit("a deep path shows whole names", { start: `/xref/${DEEP}` }, async (page) => {
  const isCut = (element) => element.scrollWidth > element.clientWidth;
  const parts = await page.locator(".crumbs, .crumbs > *").all();
  for (const part of parts) assert.ok(!(await part.evaluate(isCut)), await part.textContent());
  await page.getByRole("button", { name: "The folders in between" }).click();
  await page.locator(".folders").getByRole("link", { name: "src" }).waitFor();
  await assertAccessible(page);
  await press(page, "Escape");

  const entry = page.locator(".tree [aria-current]");
  assert.equal(await entry.getAttribute("title"), DEEP.split("/").at(-1));
  assert.ok(await entry.evaluate(isCut));
  const { x, y } = await page.getByRole("separator", { name: "Width of the tree" }).boundingBox();
  await page.mouse.move(x + 3, y + 300);
  await page.mouse.down();
  await page.mouse.move(x + 200, y + 300, { steps: 3 });
  await page.mouse.up();
  await page.reload();
  assert.ok(!(await entry.evaluate(isCut)));
});

visit("Markdown is rendered, but for links to lines", { start: `${GUIDE}#use-1` }, async (page) => {
  const [article, code] = [page.getByRole("article"), page.locator(".code")];
  assert.ok(await isInView(article.getByRole("heading", { name: "Use" }).last()));
  assert.ok(await code.isHidden());
  assert.deepEqual(await article.locator("img, script").count(), 0);
  assert.ok(await article.getByRole("checkbox", { name: "Done" }).isChecked());
  await assertAccessible(page);
  await page.locator(".outline").getByText("Guide").click();
  await arrive(page, "#guide");
  await article.getByRole("link", { name: "[1]" }).click();
  await arrive(page, "#fn-1");

  await page.goto("/help");
  await page.goto(`${GUIDE}#L100`);
  assert.ok(await isInView(line(page, 100)));
  assert.ok(await article.isHidden());
  await press(page, "p");
  await arrive(page, "#use");
  await press(page, "p");
  await arrive(page, "?plain=1#14");
  assert.ok(await isInView(line(page, 14)));
});

visit("links lead to numbered headings and the top", { start: NEWS }, async (page) => {
  const link = (name) => page.getByRole("article").getByRole("link", { name, exact: true });
  await link("New").click();
  await arrive(page, "#user-content-120");
  assert.ok(await isInView(page.getByRole("heading", { name: "1.2.0" })));
  await link("Up").click();
  await arrive(page, "#top");
  assert.ok(await isInView(link("New").locator("..")));
  await link("Lost").click();
  await page.getByText("This file defines nothing called lost").waitFor();
});

visit("a notebook shows its cells", { start: "/xref/shop/docs/sales.ipynb" }, async (page) => {
  const article = page.getByRole("article");
  await article.getByRole("heading", { name: "Sales" }).waitFor();
  await article.getByRole("cell", { name: "42" }).waitFor();
  assert.equal(await article.getByAltText("A plot").evaluate((image) => image.naturalWidth), 40);
  await assertAccessible(page);
});

const phone = { start: `/xref/${DEEP}`, viewport: { width: 360, height: 700 } };
visit("deep paths, documents and uses fit a phone", phone, async (page) => {
  const fits = () => page.evaluate(() => document.body.scrollWidth <= innerWidth);
  assert.ok(await fits());
  await page.goto(GUIDE);
  assert.ok(await fits());
  await page.goto(SALE);
  await name(page, 3, "ring").focus();
  await press(page, "U");
  await page.locator(".excerpt .chosen").waitFor();
  assert.ok((await fits()) && (await isInView(line(page, 3))));
});
