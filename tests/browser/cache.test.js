/** Back to a page that the browser has kept alive, which runs no script anew. */

import { writeFiles } from "./fixture.js";
import { cachingBrowserTests, waitInCachedPage } from "./harness.js";
import { FILES, changeFile } from "./reading.js";

const visit = cachingBrowserTests((source) => writeFiles(source, FILES));
const start = "/xref/shop/long.c#3250";

visit("a kept page holds its place and offers a new version", { start }, async (page, _, site) => {
  await page.evaluate(() => (globalThis.isKept = true));
  await page.goto("/help");
  await changeFile(site, "shop/long.c", "int changed;\n");
  await page.evaluate(() => history.back());
  await waitInCachedPage(page, () => {
    const { top } = document.querySelector(".selected").getBoundingClientRect();
    const isOffered = !document.querySelector(".outdated > p").hidden;
    return globalThis.isKept && isOffered && top > 0 && top < innerHeight;
  });
});
