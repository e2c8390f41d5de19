/** The real `fathom serve` on a free loopback port, and browsers to visit it with. */

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

import { writeFixture } from "./fixture.js";

/** @import { Browser, BrowserContextOptions, LaunchOptions, Locator, Page } from "playwright-core" */

const PROGRAM =
  process.env.FATHOM_BIN ?? fileURLToPath(new URL("../../target/debug/fathom", import.meta.url));
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
/** Only keeps a failure from hanging. */
export const PATIENCE = 60_000;

/**
 * @param {string} variable The environment variable that may name the browser.
 * @param {string[]} names What it is called on the PATH.
 */
function findBrowser(variable, ...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? paths.find(existsSync);
  assert.ok(found, `${names[0]} is not on PATH; install it, or name it in ${variable}`);
  return found;
}

/** @param {LaunchOptions} [options] */
export function launchChromium(options) {
  const executablePath = findBrowser("CHROMIUM", "chromium", "chromium-browser");
  return chromium.launch({ executablePath, args: OFFLINE_FLAGS, ...options });
}

/**
 * This channel drives a stock Firefox through WebDriver BiDi. From 1.65 on, Playwright sends a
 * command that Firefox 153 ESR lacks, which is why package.json pins its version.
 * @param {number} cachedPages How many it keeps alive for Back. Playwright's Chromium keeps none.
 */
function launchFirefox(cachedPages = 0) {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findBrowser("FIREFOX", "firefox-esr", "firefox"),
    firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": cachedPages },
  });
}

/** The fixture, and a server for its index. */
export class Site {
  folder = mkdtempSync(join(tmpdir(), "fathom-"));
  source = join(this.folder, "source");
  indexFolder = join(this.folder, "data");
  data = ["--data", this.indexFolder];
  origin = "";

  /** @param {(source: string) => void} write */
  constructor(write = writeFixture) {
    assert.ok(existsSync(PROGRAM), `${PROGRAM} is missing; run cargo build, or set FATHOM_BIN`);
    write(this.source);
    mkdirSync(this.indexFolder);
  }

  /** @param {string[]} more Further arguments. */
  index(...more) {
    const options = ["index", this.source, "--projects", ...this.data, ...more];
    const { status, stderr } = spawnSync(PROGRAM, options, { encoding: "utf8" });
    assert.equal(status, 0, stderr);
  }

  /** @param {string[]} more Further arguments. */
  async serve(...more) {
    const options = ["serve", "--listen", "127.0.0.1:0", ...this.data, ...more];
    this.server = spawn(PROGRAM, options, { stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface({ input: this.server.stdout })) {
      this.origin = /http:\/\/[\d.:]+/.exec(line)?.[0] ?? "";
      if (this.origin) return;
    }
    assert.fail("fathom serve ended without printing its address");
  }

  async close() {
    if (this.server?.kill()) await once(this.server, "exit");
    rmSync(this.folder, { recursive: true });
  }
}

/**
 * Starts a site and a browser for the tests of one file, and gives the function that defines one.
 * Each has a fresh profile, and fails on any console error or dialog that it does not remove from
 * the list that it is given.
 * @param {(source: string) => void} [write] Writes another source tree than the usual one.
 * @param {string[]} indexing Further arguments for indexing it.
 */
export function browserTests(write, ...indexing) {
  return testsIn({ "": launchChromium }, write, indexing);
}

/**
 * As `browserTests`, but each test runs in Chromium and in Firefox.
 * @param {(source: string) => void} [write]
 * @param {string[]} indexing
 */
export function crossBrowserTests(write, ...indexing) {
  return testsIn({ " (Chromium)": launchChromium, " (Firefox)": launchFirefox }, write, indexing);
}

/**
 * As `browserTests`, but in a Firefox with its back/forward cache.
 * @param {(source: string) => void} write
 */
export function cachingBrowserTests(write) {
  return testsIn({ "": () => launchFirefox(3) }, write, []);
}

/**
 * @param {Record<string, () => Promise<Browser>>} launchers By what they add to a test's name.
 * @param {((source: string) => void) | undefined} write
 * @param {string[]} indexing
 */
function testsIn(launchers, write, indexing) {
  const site = new Site(write);
  const browsers = new Map();
  before(async () => {
    site.index(...indexing);
    await site.serve();
  });
  after(async () => {
    for (const browser of browsers.values()) await browser.close();
    await site.close();
  });

  /**
   * @param {string} name
   * @param {BrowserContextOptions & { start: string }} options
   * @param {(page: Page, errors: string[], site: Site) => Promise<void>} steps
   */
  return (name, { start, ...options }, steps) => {
    for (const [suffix, launch] of Object.entries(launchers)) {
      test(name + suffix, async (t) => {
        if (!browsers.has(suffix)) browsers.set(suffix, await launch());
        const context = await browsers.get(suffix).newContext({ baseURL: site.origin, ...options });
        t.after(() => context.close());
        context.setDefaultTimeout(PATIENCE);
        const page = await context.newPage();
        const errors = [];
        page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
        page.on("pageerror", (error) => errors.push(String(error)));
        page.on("dialog", (dialog) => errors.push(dialog.message()) && dialog.dismiss());
        await page.goto(start);
        await steps(page, errors, site);
        assert.deepEqual(errors, []);
      });
    }
  };
}

/** @param {Page} page */
function isFirefox(page) {
  return page.context().browser()?.browserType() === firefox;
}

/** @param {Page} page One in Firefox. */
function webDriverSession(page) {
  return page._connection.toImpl(page).delegate._session;
}

/**
 * Waits until a condition holds in a page from Firefox's cache, which Playwright never sees arrive.
 * @param {Page} page
 * @param {() => unknown} condition
 */
export async function waitInCachedPage(page, condition) {
  const session = webDriverSession(page);
  const target = { context: session.sessionId };
  const request = { expression: `Boolean((${condition})())`, target, awaitPromise: false };
  const deadline = Date.now() + PATIENCE;
  // A request fails while one page replaces the other.
  while (!(await session.send("script.evaluate", request).catch(() => null))?.result?.value) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
    await pause(20);
  }
}

/**
 * Firefox counts clicks only within one command of WebDriver, and Playwright sends each by itself.
 * @param {Locator} locator
 */
export async function doubleClick(locator) {
  const page = locator.page();
  if (!isFirefox(page)) return locator.dblclick();
  await locator.hover();
  const session = webDriverSession(page);
  const click = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
  await session.send("input.performActions", {
    context: session.sessionId,
    actions: [{ type: "pointer", id: "pw_mouse", actions: [...click, ...click] }],
  });
}

/**
 * Waits until the page at an address that ends like this has loaded.
 * @param {Page} page
 * @param {string} ending
 */
export function arrive(page, ending) {
  if (isFirefox(page)) {
    // The driver does not learn of the fragment of a new page.
    const isThere = (ending) =>
      location.href.endsWith(ending) && document.readyState === "complete";
    return page.waitForFunction(isThere, ending);
  }
  return page.waitForURL((url) => url.href.endsWith(ending));
}

/**
 * @param {Page} page
 * @param {number} number
 */
export function line(page, number) {
  return page.locator(`.code a[name="${number}"]`).locator("..");
}

/**
 * @param {Page} page
 * @param {string[]} keys
 */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** @param {Locator} locator */
export function isInView(locator) {
  return locator.evaluate((element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 20, top + height / 2));
  });
}

/**
 * Fails on any serious or critical finding of axe-core, in either theme.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    // Firefox cannot be made to prefer a theme.
    const violations = await page.evaluate(async (colorScheme) => {
      const { style } = document.documentElement;
      style.colorScheme = colorScheme;
      const found = await globalThis.axe.run({ resultTypes: ["violations"], preload: false });
      style.colorScheme = "";
      return found.violations.map(({ id, impact, nodes }) => ({ id, impact, html: nodes[0].html }));
    }, colorScheme);
    const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    const findings = grave.map(({ id, html }) => `${id}: ${html}`);
    assert.deepEqual(findings, [], `${page.url()} in the ${colorScheme} theme`);
  }
}
