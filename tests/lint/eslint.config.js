"use strict";
const js = require("@eslint/js");

const node = ["console", "process", "performance", "setTimeout", "clearTimeout", "__dirname"];

module.exports = [
  js.configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals: Object.fromEntries(node.map((name) => [name, "readonly"])) } },
];
