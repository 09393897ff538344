"use strict";
const js = require("@eslint/js");

const timers = ["setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval"];
const node = ["console", "process", "performance", "Buffer", "URL", "__dirname", ...timers];

module.exports = [
  js.configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals: Object.fromEntries(node.map((name) => [name, "readonly"])) } },
  { files: ["**/k6.js"], languageOptions: { sourceType: "module" } },
];
