// @ts-check
/// <reference lib="es2022" />
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const flaws = require('./flaws');

/** @type {string} */
const id = process.argv[2] ?? '';
if (!Object.hasOwn(flaws, id)) {
  console.error(`usage: node flawed.js <${Object.keys(flaws).join('|')}> --port N`);
  process.exit(2);
}
const filename = path.join(__dirname, 'server.js');
let source = fs.readFileSync(filename, 'utf8');
for (const [i, [text, replacement]] of Array.from(flaws[id].edits.entries())) {
  const parts = source.split(text);
  if (parts.length !== 2) throw new Error(`${id}: edit ${i} matches ${parts.length - 1} times, not once`);
  source = parts.join(replacement);
}
// This file sits beside server.js, so its require resolves the same modules.
vm.compileFunction(source, ['require'], { filename })(require);
