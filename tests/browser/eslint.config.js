// ESLint runs from the top of the repository, so these paths start there.

import js from "@eslint/js";
import globals from "globals";

const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "write"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["src/web/page/*.js", "js/site-src/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...MARKUP_SINKS.map((property) => ({
          property,
          message: "Names must stay text: use dom.js.",
        })),
      ],
    },
  },
  { files: ["js/site-src/offline.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["js/lib/*.js"], languageOptions: { globals: globals.worker } },
  // A test also holds functions that run in the page.
  {
    files: ["tests/browser/*.js", "js/test/*.js", "js/bench.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
