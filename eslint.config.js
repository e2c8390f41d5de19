import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["crates/server/assets/**"], languageOptions: { globals: globals.browser } },
  { files: ["editors/**"], languageOptions: { globals: globals.node } },
  {
    // These run in Node and hand functions to the browser.
    files: ["tests/browser/**", "tests/login/**", "benches/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
