/** History, annotations, diffs and the revision switcher. */

import assert from "node:assert/strict";

import { arrive, assertAccessible, browserTests, isInView, line, press } from "./harness.js";
import { writeRepository } from "./repository.js";

const visit = browserTests(writeRepository, "--revisions", "v*");
const KILN = "/xref/kiln/src/kiln.c";
const DIFF = "/diff/kiln/src/kiln.c?r1=v1.1&r2=v2.0";

visit("two revisions are compared from the history", { start: KILN }, async (page) => {
  await press(page, "h");
  await arrive(page, "/history/kiln/src/kiln.c");
  assert.equal(await page.getByText("It needs more room").isVisible(), false);
  await page.getByLabel("The rest of the message").click();
  await page.getByText("It needs more room").waitFor();
  await assertAccessible(page);

  await page.getByRole("radio", { name: "Compare from" }).last().check();
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("link", { name: "kiln/old/kiln.c in" }).waitFor();
  assert.equal(await page.locator(".tally").innerText(), "+5 −2");
});

visit("a folder's history leads to a commit", { start: "/history/kiln" }, async (page) => {
  await page.getByLabel("Tags").uncheck();
  await page.getByLabel("Changed files").check();
  assert.equal(await page.getByText("v1.1").isVisible(), false);
  assert.equal(await page.getByRole("link", { name: "notes.txt" }).count(), 2);
  await assertAccessible(page);

  await press(page, "j", "Enter");
  await page.getByRole("heading", { name: "Mend the leak of heat" }).waitFor();
  assert.equal(await page.locator(".change").count(), 2);
  await assertAccessible(page);
});

visit("annotations lead to the line before a change", { start: `${KILN}#5` }, async (page) => {
  await press(page, "b");
  await arrive(page, `${KILN}?a=true#5`);
  await line(page, 5).locator(".blame").hover();
  const card = page.locator(".commit-card:popover-open");
  await card.getByText("Mend the leak of heat").waitFor();
  await assertAccessible(page);

  await card.getByRole("link", { name: "Before this change" }).click();
  await page.waitForURL(/a=true&r=[0-9a-f]{40}#5$/);
  assert.match(await page.locator(".selected").innerText(), /heat \/ 10/);
  await page.mouse.move(0, 0);
  await press(page, "b");
  await page.locator("div.code").waitFor();
  assert.match(page.url(), /\?r=v1\.1#5$/);
});

const section = { start: "/xref/kiln/README.md#kiln", viewport: { width: 1280, height: 1200 } };
visit("a rendered document is annotated at its section", section, async (page) => {
  await press(page, "b");
  await arrive(page, "README.md?a=true#1");
});

visit("the keyboard reaches a line's commit", { start: `${KILN}?a=true#5` }, async (page) => {
  const card = page.locator(".commit-card:popover-open");
  await press(page, "Tab");
  await card.getByText("Mend the leak of heat").waitFor();
  await press(page, "Tab", "Enter");
  await card.locator(":focus").waitFor();
  await press(page, "Escape");
  assert.equal(await card.count(), 0);
  assert.equal(await line(page, 5).locator(":focus").count(), 1);
});

visit("on an identifier, b still steps back", { start: KILN }, async (page) => {
  await line(page, 6).getByText("cone").hover();
  await press(page, "b");
  assert.equal(await line(page, 5).locator(":focus").innerText(), "cone");
});

visit("a function has its own history", { start: `${KILN}#6` }, async (page) => {
  await press(page, "f");
  await page.getByRole("heading", { name: "History of fire" }).waitFor();
  assert.deepEqual(await page.locator(".headline").allInnerTexts(), [
    "Mend the leak of heat",
    "Add the kiln",
  ]);
  await assertAccessible(page);
});

visit("a diff's gaps open and its changes are stepped through", { start: DIFF }, async (page) => {
  await assertAccessible(page);
  await page.getByText("68 unchanged lines hidden").click();
  await page.getByText("ramp(40)").first().waitFor();
  assert.equal(await page.locator(".diff tr").count(), 91);

  const focused = page.locator(".chunk:focus .added");
  await press(page, "n", "n");
  assert.match(await focused.innerText(), /fire\(heat\)/);
  assert.ok(await isInView(focused));
  await press(page, "b");
  assert.equal(await focused.locator("mark").innerText(), "steps");

  await page.getByRole("link", { name: "Unified" }).click();
  await page.locator(".format-u").waitFor();
  await assertAccessible(page);
});

visit("the switcher keeps the path, and all stays there", { start: KILN }, async (page) => {
  await press(page, "v");
  await page.getByRole("option", { name: "v2.0" }).waitFor();
  await assertAccessible(page);
  await page.keyboard.type("1.1");
  await page.getByRole("option", { name: "v1.1", selected: true }).waitFor();
  await press(page, "Enter");
  await arrive(page, `${KILN}?r=v1.1`);
  assert.match(await line(page, 5).innerText(), /heat \/ 10/);

  await press(page, "t");
  await page.keyboard.type("notes");
  await page.getByRole("option", { name: "notes.txt" }).click();
  await arrive(page, "/notes.txt?r=v1.1");
  await page.getByLabel("Contents of src").click();
  await page.getByRole("link", { name: "kiln.c" }).click();
  await arrive(page, `${KILN}?r=v1.1`);

  await line(page, 5).getByText("heat").hover();
  await press(page, "m");
  await arrive(page, "/more/kiln/src/kiln.c?refs=heat&r=v1.1");
});

visit("the switcher keeps what was typed", { start: "/" }, async (page) => {
  await page.keyboard.type("glaze path:notes ");
  await page.waitForURL(/notes/);
  await page.getByText("No file matches").waitFor();
  await page.getByRole("link", { name: "Working tree" }).click();
  await page.getByRole("option", { name: "v1.0" }).click();
  await page.locator("td.f").getByText("notes.txt").waitFor();

  await page.getByLabel("Query", { exact: true }).fill("fire");
  await page.locator(".dir").getByText("kiln/old/").waitFor();
  assert.match(page.url(), /r=v1\.0/);
});

const clipboard = ["clipboard-read", "clipboard-write"];
visit("y pins the address", { start: `${KILN}#5`, permissions: clipboard }, async (page) => {
  await press(page, "y");
  await page.getByText("pinned to this commit").waitFor();
  assert.match(page.url(), /kiln\.c\?r=[0-9a-f]{40}#5$/);
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());
});

visit("results and listings with history are accessible", { start: "/" }, async (page) => {
  for (const target of ["/", "/search?hist=kiln", "/search?full=fire+rev:v*", "/xref/kiln/"]) {
    await page.goto(target);
    await assertAccessible(page);
  }
});

visit(
  "all of it works without scripts",
  { start: KILN, javaScriptEnabled: false },
  async (page) => {
    await page.getByRole("link", { name: "Working tree" }).click();
    await page.getByRole("link", { name: "v2.0" }).click();
    await page.getByRole("link", { name: "Annotate" }).click();
    await line(page, 5).getByRole("button").click();
    await page.getByRole("link", { name: "Diff" }).click();
    await page.getByText("unchanged lines hidden").click();
    await page.getByText("ramp(40)").first().waitFor();

    await page.getByRole("link", { name: "History" }).click();
    await page.getByLabel("Function").selectOption("warm");
    await page.getByRole("button", { name: "History of this function" }).click();
    await page.getByRole("heading", { name: "History of warm" }).waitFor();
  },
);

const phone = { viewport: { width: 360, height: 740 } };
visit("no page is wider than a phone", { start: "/", ...phone }, async (page) => {
  for (const target of [
    "/",
    `${KILN}?a=true&r=v2.0`,
    "/history/kiln/src/kiln.c",
    "/history/kiln/src/kiln.c?line=5",
    "/commit/kiln?id=v1.1",
    "/search?hist=kiln",
    DIFF,
  ]) {
    await page.goto(target);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, target);
  }
});

visit("a removed line is found, and leads to its version", { start: "/" }, async (page) => {
  const isIdle = async () => {
    const { projects } = await (await page.request.get("/api/fathom/v1/freshness")).json();
    return projects.every(({ activity }) => activity === null);
  };
  while (!(await isIdle())) await page.waitForTimeout(50);
  await page.keyboard.type('removed:"heat / 10" ');
  const hunk = page.locator(".found-diff .hunk");
  await hunk.locator(".added").getByText("heat / steps").waitFor();
  await page.getByRole("link", { name: "Mend the leak of heat" }).waitFor();
  assert.equal(await page.getByText("No file matches").count(), 0);
  await assertAccessible(page);

  await hunk.locator(".deleted b").click();
  await page.waitForURL(/xref\/kiln\/src\/kiln\.c.*#5$/);
  assert.match(await line(page, 5).innerText(), /heat \/ 10/);
});
