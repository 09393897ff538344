// For fuzz/speed: loaded ahead of Holdfast, it counts the commands that get past its rate and sequence checks.
"use strict";
const fs = require("node:fs");

let count = 0;
const { hasOwn } = Object;
// Holdfast looks a command up in its table once it has passed them.
Object.hasOwn = (/** @type {object} */ table, /** @type {PropertyKey} */ key) => {
  if (key !== "ping" && "march" in table && hasOwn(table, key)) ++count;
  return hasOwn(table, key);
};
const file = String(process.env.COUNT_FILE);
setInterval(() => {
  fs.writeFileSync(`${file}.new`, String(count));
  fs.renameSync(`${file}.new`, file);
}, 100).unref();
