import js from "@eslint/js";
import globals from "globals";

// Paths are from the project's root, where the check runs.
export default [
  { ignores: [".*/", "dist/", "static/lib/", "web/e2e/testdata/axe/"] },
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script", globals: { ...globals.browser, htmx: "readonly" } },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      // The content security policy forbids these.
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
    },
  },
  { files: ["static/*.js"], ignores: ["static/words.js"], languageOptions: { globals: { scriptWords: "readonly" } } },
  {
    // The composer's scripts share these names.
    files: ["static/composer*.js"],
    languageOptions: { globals: { Quill: "readonly", telegramMarkup: "readonly", mountEditor: "readonly", shortcutOf: "readonly", readShown: "readonly", attachFiles: "readonly" } },
    rules: {
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-unused-vars": ["error", { varsIgnorePattern: "^(telegramMarkup|mountEditor|readShown|attachFiles)$" }],
    },
  },
  { files: ["web/e2e/testdata/inspect.js"], languageOptions: { globals: { axe: "readonly" } } },
];
