/** Hover, the menu of an identifier, and the trees of definitions. */

import assert from "node:assert/strict";

import { writeFiles } from "./fixture.js";
import { arrive, assertAccessible, browserTests, line, press } from "./harness.js";

const FILES = {
  "shop/include/till.h": `class Till { public:
  /// Adds to the sum. <img src="none" onerror="alert(1)">
  int ring(int cents);
};
struct Bell { int ring(int times) { return times; } };
`,
  "shop/src/till.cpp": `#include "till.h"
int Till::ring(int cents) { return cents; }
`,
  "shop/src/sale.cpp": `#include "till.h"
int sell(Till &till, Bell &b) {
\t/* 価格 € 😀 */ return\ttill.ring(1) + b.ring(2);
}
int haggle(Till &till, Bell &bell, int rounds) {
  return rounds ? haggle(till, bell, rounds - 1) : sell(till, bell);
}
int open_shop(Till &till, Bell &bell) { return haggle(till, bell, 3); }
int wonder() { return mystery().ring(3); }
`,
};

const visit = browserTests((source) => writeFiles(source, FILES));
const SALE = "/xref/shop/src/sale.cpp";
const CALLERS = "/related/shop/src/till.cpp?line=2&column=11&relation=callers";

const ring = (page, number) => line(page, number).getByRole("link", { name: "ring" });
const relatives = (page) => page.locator(".relatives li li .name").allTextContents();
const focused = (page, name) => page.locator(":focus", { hasText: name }).waitFor();

async function openMenu(page, identifier) {
  await identifier.click();
  await page.locator(".symbol-menu[aria-busy=false]").waitFor();
}

visit("hover tells names apart after tabs and wide characters", { start: SALE }, async (page) => {
  const card = page.getByRole("tooltip");
  await ring(page, 3).first().hover();
  await card.getByText("int Till::ring(int cents)").waitFor();
  assert.match(await card.innerText(), /Adds to the sum\. <img.*till\.cpp:2\sresolved/s);
  await assertAccessible(page);

  await press(page, "Escape");
  assert.ok(await card.isHidden());
  await ring(page, 3).last().hover();
  await card.getByText("int ring(int times)").waitFor();
  await card.getByRole("link").click();
  await arrive(page, "/xref/shop/include/till.h#5");
});

visit("hover works from the keyboard, and says what it guesses", { start: SALE }, async (page) => {
  await line(page, 9).getByText("mystery").focus();
  await press(page, "i");
  await page.getByText("Nothing in the index defines this name").waitFor();
  await press(page, "Tab");
  await page.getByRole("tooltip").getByText("matched by name only").waitFor();
  assert.equal(await ring(page, 9).getAttribute("aria-describedby"), "hover-card");
});

visit("an answer about an earlier name is dropped", { start: SALE }, async (page) => {
  const isSlow = (url) => url.pathname.startsWith("/ui/name") && url.search.includes("line=9");
  await page.route(isSlow, () => {});
  const withdrawn = page.waitForEvent("requestfailed");
  await Promise.all([page.waitForRequest(/ui\/name/), ring(page, 9).hover()]);
  await line(page, 6).getByText("sell").hover();
  await page.getByRole("tooltip").getByText("int sell(").waitFor();
  assert.match((await withdrawn).url(), /line=9/);
});

visit("the menu leads to definition, declaration and uses", { start: SALE }, async (page) => {
  await openMenu(page, ring(page, 3).first());
  await page.getByRole("menuitem", { name: "Go to definition" }).click();
  await arrive(page, "/xref/shop/src/till.cpp#2");

  await openMenu(page, ring(page, 2));
  await press(page, "ArrowDown", "Enter");
  await arrive(page, "/xref/shop/include/till.h#3");

  await openMenu(page, ring(page, 3));
  await page.getByRole("menuitem", { name: "Find uses" }).click();
  await page.getByRole("heading", { name: "Uses of Till::ring" }).waitFor();
  assert.deepEqual(await page.locator(".scope").allTextContents(), ["in sell()", "in wonder()"]);
  await assertAccessible(page);
});

visit("the menu lists the candidates of a guess", { start: SALE }, async (page) => {
  await openMenu(page, ring(page, 9));
  const candidates = page.getByRole("menuitem", { name: /::ring .*:\d by name$/ });
  const places = (await candidates.allInnerTexts()).map((text) => text.match(/till\.\w+:\d/)[0]);
  assert.deepEqual(places, ["till.cpp:2", "till.h:3", "till.h:5"]);
  await assertAccessible(page);
  await press(page, "d");
  await page.getByRole("heading", { name: "Definitions of ring" }).waitFor();
  await assertAccessible(page);
  await page.getByRole("link", { name: "Bell::ring" }).click();
  await arrive(page, "/xref/shop/include/till.h#5");
});

visit("Ctrl-click and includes go straight to their target", { start: SALE }, async (page) => {
  await ring(page, 3)
    .first()
    .click({ modifiers: ["ControlOrMeta"] });
  await arrive(page, "/xref/shop/src/till.cpp#2");
  await line(page, 1).getByText("till.h").click();
  await arrive(page, "/xref/shop/include/till.h");
  await page.getByRole("link", { name: "Files that include this one" }).click();
  await page.waitForURL(/includers/);
  assert.deepEqual(await page.locator("td.f").allTextContents(), ["sale.cpp", "till.cpp"]);
});

visit("the callers tree and its graph grow in place", { start: SALE }, async (page) => {
  await openMenu(page, ring(page, 3).first());
  await page.getByRole("menuitem", { name: "Callers" }).click();
  await page.waitForURL(/related/);
  assert.deepEqual(await relatives(page), ["sell", "wonder"]);
  await page.evaluate(() => (globalThis.isSamePage = true));

  await page.locator(".relatives").getByRole("link", { name: "Callers of sell" }).click();
  await focused(page, "sell");
  await page.locator(".node", { hasText: "haggle" }).locator(".toggle").click();
  await page.getByText("recursive").waitFor();
  const grown = ["sell", "haggle", "haggle", "open_shop", "wonder"];
  assert.deepEqual(await relatives(page), grown);
  assert.equal(await page.locator(".node").count(), 5);
  assert.ok(await page.evaluate(() => globalThis.isSamePage));
  await assertAccessible(page);

  await page.reload();
  assert.deepEqual(await relatives(page), grown);
  await page.locator(".node").getByText("open_shop", { exact: true }).click();
  await arrive(page, `${SALE}#8`);
});

visit("the arrows work the tree", { start: CALLERS }, async (page) => {
  await press(page, "j", "ArrowDown", "ArrowRight");
  await page.locator(".name", { hasText: "haggle" }).waitFor();
  await press(page, "ArrowRight");
  await focused(page, "haggle");
  await press(page, "ArrowLeft", "ArrowLeft");
  await page.locator(".name", { hasText: "haggle" }).waitFor({ state: "detached" });
  await press(page, "Enter");
  await arrive(page, `${SALE}#2`);
});

const plainPhone = { javaScriptEnabled: false, viewport: { width: 360, height: 700 } };
visit(
  "the tree opens on a phone without scripts",
  { start: CALLERS, ...plainPhone },
  async (page) => {
    await page.locator(".relatives").getByRole("link", { name: "Callers of sell" }).click();
    await page.waitForURL(/open=/);
    assert.deepEqual(await relatives(page), ["sell", "haggle", "wonder"]);
    assert.ok(await page.evaluate(() => document.body.scrollWidth <= innerWidth));
  },
);

visit("a tree without architectures has no picker", { start: SALE }, async (page) => {
  assert.equal(await page.getByLabel("Architecture").count(), 0);
});
