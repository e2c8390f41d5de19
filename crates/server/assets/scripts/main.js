/** Adds to pages that already work without it. */

import { setUpFolding } from "./code/folding.js";
import { Lines } from "./code/lines.js";
import { setUpScopes } from "./code/scopes.js";
import { setUpSelection } from "./code/selection.js";
import { setUpSymbols } from "./code/symbols.js";
import { all } from "./dom.js";
import { setUpFinder } from "./finder.js";
import { command, setUpKeys } from "./keys.js";
import { setUpPanels } from "./panels.js";
import { prefer, setUpPreferences } from "./preferences.js";
import { followProgress } from "./progress.js";
import { setUpSearch } from "./search.js";

setUpPreferences();
setUpKeys();
setUpSearch();
setUpFinder();
setUpPanels();
all(".indexing", HTMLElement).forEach(followProgress);

for (const code of all(".code", HTMLElement)) {
  const lines = new Lines(code);
  const reveal = setUpFolding(lines);
  setUpSelection(lines, reveal);
  setUpScopes(lines);
  setUpSymbols(lines, reveal);
  command("wrap", "w", () => prefer("other-wrap"));
}
