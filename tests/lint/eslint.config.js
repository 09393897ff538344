"use strict";
const js = require("@eslint/js");

const timers = ["setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval"];
const node = ["console", "process", "performance", "Buffer", "URL", "TextDecoder", "TextEncoder", "structuredClone"];
const globals = Object.fromEntries([...node, ...timers, "__dirname", "__filename"].map((name) => [name, "readonly"]));

module.exports = [
  js.configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals } },
  { files: ["**/k6*.js"], languageOptions: { sourceType: "module" } },
];
