/** The source tree of the tests of reading. */

import { setTimeout as pause } from "node:timers/promises";

import { writeFiles } from "./fixture.js";
import { PATIENCE } from "./harness.js";

const FOLDERS = "src/main/java/org/example/warehouse/interfaces/suggestions/providers/services";
export const DEEP = `shop/${FOLDERS}/implementation/SuggestionProviderServiceImplementation.java`;

export const TILL = `#include "till.h"
int ring(int cents) { return cents; }
`;

/** A function of 100 lines, of which every fourth wraps. */
function part(number) {
  const statement = (_, row) => `  n += 1; ${row % 4 ? "" : `/* ${"word ".repeat(40)}*/`}\n`;
  return `static int part_${number}(int n) {\n${Array.from({ length: 98 }, statement).join("")}}\n`;
}

const WORDS = "\nWords.\n".repeat(60);
const GUIDE = `# Guide

![Build](https://badges.test/build.svg) <script>alert("ran")</script>

- [x] Sell[^how]
- [ ] Ring

> [!WARNING]
> See https://example.org/till.

\`\`\`c
int sum = 0; // Cents
\`\`\`
## Use
${WORDS}
## Use

[^how]: For money.
`;

const PLOT = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>';
const TABLE = '<table><tr><th>Sum</th></tr><tr><td onclick="alert(1)">42</td></tr></table>';
const NOTEBOOK = {
  nbformat: 4,
  cells: [
    { cell_type: "markdown", source: ["# Sales"] },
    {
      cell_type: "code",
      execution_count: 1,
      source: ["import till\n", "till.plot()"],
      outputs: [
        { output_type: "display_data", data: { "image/svg+xml": PLOT, "text/plain": "A plot" } },
        {
          output_type: "execute_result",
          data: { "text/html": `${TABLE}<script>alert(1)</script>` },
        },
        { output_type: "stream", name: "stderr", text: ["Too late\n"] },
      ],
    },
  ],
};

const calls = Array.from({ length: 12 }, (_, number) => `  ring(${number});\n`);

export const FILES = {
  [DEEP]: "class SuggestionProviderServiceImplementation {}\n",
  "shop/docs/guide.md": GUIDE,
  "shop/docs/news.md": `[New](news.md#120)\n${WORDS}## 1.2.0\n[Up](#top) [Lost](#lost)\n${WORDS}`,
  "shop/docs/sales.ipynb": JSON.stringify(NOTEBOOK, null, 1),
  "shop/long.c": Array.from({ length: 40 }, (_, number) => part(number)).join(""),
  "shop/many.c": `void ring_all(void) {\n${calls.join("")}}\n#include "till.h"\n`,
  "shop/sale.c": `#include "till.h"
int sell(int price, int tip) {
  ring(price);
  return ring(tip);
}
`,
  "shop/till.c": TILL,
  "shop/till.h": `/// Adds \\p cents, as List<T> and __init__ <img src="none" onerror="alert(1)"> do.
int ring(int cents);
`,
};

/**
 * Gives a file another text, and waits until the server has it.
 * @param {import("./harness.js").Site} site
 * @param {string} path
 * @param {string} text
 */
export async function changeFile(site, path, text) {
  writeFiles(site.source, { [path]: text });
  site.index();
  const [address, signal] = [`${site.origin}/raw/${path}`, AbortSignal.timeout(PATIENCE)];
  while ((await (await fetch(address, { signal })).text()) !== text) await pause(20);
}
