/** Adds to pages that already work without it. */

import { setUpBlame } from "./code/blame.js";
import { Rendering, setUpReadme } from "./code/document.js";
import { setUpFolding } from "./code/folding.js";
import { Lines } from "./code/lines.js";
import { Place } from "./code/place.js";
import { setUpScopes } from "./code/scopes.js";
import { setUpSelection } from "./code/selection.js";
import { setUpSymbols } from "./code/symbols.js";
import { setUpVersion } from "./code/version.js";
import { setUpCrumbs } from "./crumbs.js";
import { setUpDiffs } from "./diff.js";
import { all } from "./dom.js";
import { setUpFinders } from "./finder.js";
import { setUpFunctionHistory, setUpHistory } from "./history.js";
import { command, setUpKeys } from "./keys.js";
import { setUpRelatives } from "./navigation/tree.js";
import { UsesPane } from "./navigation/uses.js";
import { setUpPanels } from "./panels.js";
import { prefer, setUpPreferences } from "./preferences.js";
import { followProgress } from "./progress.js";
import { setUpSearch } from "./search.js";

setUpPreferences();
setUpKeys();
setUpSearch();
setUpFinders();
setUpPanels();
setUpHistory();
setUpDiffs();
all(".crumbs", HTMLElement).forEach(setUpCrumbs);
all(".readme", HTMLElement).forEach(setUpReadme);
all(".family", HTMLElement).forEach(setUpRelatives);
all(".indexing", HTMLElement).forEach(followProgress);

for (const code of all(".code", HTMLElement)) {
  const lines = new Lines(code);
  const place = new Place(lines);
  const rendering = new Rendering(lines);
  const uses = new UsesPane(lines, place);
  const unfold = setUpFolding(lines, place);
  /** @param {number} number */
  const reveal = (number) => {
    rendering.show(false);
    unfold(number);
    lines.layOutAround(number);
  };
  setUpSelection(lines, place, rendering, reveal);
  setUpScopes(lines, rendering);
  setUpBlame(lines, rendering);
  setUpFunctionHistory(lines);
  setUpSymbols(lines, uses, reveal);
  setUpVersion();
  command("wrap", "w", () => place.keep(() => prefer("other-wrap")));
}
