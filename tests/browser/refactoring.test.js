/** The filters of uses, families, paths of calls and the choice of an architecture. */

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { arrive, assertAccessible, browserTests, line } from "./harness.js";

const target = (name) => `#include "info.h"
struct ${name}Info : Info { void copy() override { emit(); } };
`;
const SETUP = '#include "setup.h"\nvoid setup(void) {}\n';

const FILES = {
  "cc/include/info.h": "void emit() {}\nstruct Info { virtual void copy() = 0; };\n",
  "cc/lib/core/pass.cpp": '#include "info.h"\nvoid lower(Info &info) { info.copy(); }\n',
  "cc/lib/target/[arm]/info.cpp": target("Arm"),
  "cc/lib/target/mips/info.cpp": target("Mips"),
  "cc/lib/target/x86/info.cpp": target("X86"),
  "os/arch/arm64/setup.c": SETUP,
  "os/arch/riscv/setup.c": SETUP,
  "os/include/setup.h": "void setup(void);\n",
  "os/main.c": '#include "setup.h"\nvoid start(void) { setup(); }\n',
};

const visit = browserTests((source) => {
  for (const [path, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(source, path)), { recursive: true });
    writeFileSync(join(source, path), content);
  }
});

const folders = (page) => page.locator("tr.dir").allTextContents();

async function follow(page, name, address) {
  await page.getByRole("main").getByRole("link", { name }).click();
  await page.waitForURL(address);
}

visit("one click reaches a deep folder's uses", { start: "/uses?name=emit" }, async (page) => {
  await assertAccessible(page);
  await follow(page, "[arm] 1", /within=/);
  assert.deepEqual(await folders(page), ["cc/lib/target/[arm]/"]);

  await page.getByLabel("Only in these paths").fill("!*.cpp");
  await page.getByRole("button", { name: "Filter" }).click();
  await page.waitForURL(/cpp$/);
  assert.deepEqual(await folders(page), ["cc/include/"]);
  await follow(page, "!*.cpp", (url) => !url.searchParams.has("within"));
  await follow(page, "Calls 3", /role=call/);
  assert.equal((await folders(page)).length, 3);
  await assertAccessible(page);
});

visit("the uses of a method lead to its family", { start: "/uses?name=copy" }, async (page) => {
  await assertAccessible(page);
  await follow(page, "MipsInfo::copy", /line=/);
  await follow(page, "Family", /family=true/);
  await page.getByText("5 resolved, of 4 methods from Info::copy down").waitFor();
  await follow(page, "Definitions 3", /family=true&role=definition/);
  await assertAccessible(page);
});

visit("a path leads through a virtual call", { start: "/uses?name=lower" }, async (page) => {
  await follow(page, "Path to…", /path\?/);
  await page.getByLabel("To", { exact: true }).fill("copy");
  await page.keyboard.press("Enter");
  await follow(page, "X86Info::copy", /x86/);
  assert.deepEqual(await page.locator(".chain .name").allTextContents(), [
    "lower",
    "X86Info::copy",
  ]);
  assert.equal(await page.locator(".via").innerText(), "via Info::copy");
  await assertAccessible(page);
});

visit("the chosen architecture is remembered", { start: "/xref/os/main.c" }, async (page) => {
  const picker = page.getByLabel("Architecture");
  await Promise.all([page.waitForEvent("load"), picker.selectOption("riscv")]);
  await assertAccessible(page);
  await line(page, 2)
    .getByText("setup")
    .click({ modifiers: ["ControlOrMeta"] });
  await arrive(page, "/xref/os/arch/riscv/setup.c#2");
  assert.equal(await picker.inputValue(), "riscv");

  await page.goto("/goto/os/main.c?line=2&name=setup&arch=arm64");
  await arrive(page, "/xref/os/arch/arm64/setup.c#2");
});
