/** The source tree that the browser tests search: the projects `app`, `big` and `lib`. */

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const steps = Array.from({ length: 150 }, (_, step) => `  total += step(${step});`);

const MAIN = `#include "table.h"

/* Starts here; see https://example.org/manual. */
int main(void) {
  Table *table = load_table("a.csv");
  int rows = count_rows(table);
  return rows + count_rows(table);
}

int long_sum(void) {
  int total = 0;
${steps.join("\n")}
  return total;
}
`;

const TABLE = `#include "table.h"
#define LIMIT 100

Table *load_table(const char *name) {
  return open_named(name, LIMIT);
}

int count_rows(Table *table) {
  return table->rows;
}
`;

const ATTACK = `<script>document.title = "ran"</script><img src="logo.svg" alt="" onload="document.title = 'ran'">`;

/** @type {Record<string, string>} */
const FILES = {
  "app/README.md": `# The app\n\nIt reads [tables](src/table.c).\n\n![Logo](logo.svg)\n\n${ATTACK}\n`,
  "app/logo.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><script>alert("ran")</script><circle cx="20" cy="20" r="18"/></svg>`,
  "app/page.html": ATTACK,
  "app/src/main.c": MAIN,
  "app/src/table.c": TABLE,
  "app/src/table.h": "typedef struct Table { int rows; } Table;\nint count_rows(Table *table);\n",
  "app/tests/table_test.c": "void check(void) { count_rows(0); }\n",
  "lib/report.c": `void report(Table *t) {\n${"  print(count_rows(t));\n".repeat(12)}}\n`,
  "big/tall.c": Array.from(
    { length: 6000 },
    (_, number) => `int part_${number}(int n) {\n${"  n += 1;\n".repeat(7)}  return n;\n}\n`,
  ).join(""),
  "big/wide.c": `int wide[] = { ${"cell, ".repeat(175_000)} far_end };\nint after_wide;\n`,
};

/** @param {string} root */
export function writeFixture(root) {
  writeFiles(root, FILES);
}

/**
 * @param {string} root
 * @param {Record<string, string>} files The content of each path.
 */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}
