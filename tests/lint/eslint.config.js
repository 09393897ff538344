"use strict";
const js = require("@eslint/js");

const node = ["console", "process", "performance", "setTimeout", "setImmediate", "clearTimeout", "Buffer", "__dirname"];

module.exports = [
  js.configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals: Object.fromEntries(node.map((name) => [name, "readonly"])) } },
  { files: ["**/k6.js"], languageOptions: { sourceType: "module" } },
];
