'use strict';
// Usage: node flawed.js NAME. Runs server.js with that flaw's edits applied in memory.
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const flaws = require('./flaws');

function fail(message) {
  console.error(`flawed.js: ${message}`);
  process.exit(2);
}

const name = process.argv[2];
if (!name) fail('usage: node flawed.js NAME (a key of flaws.js)');
if (!Object.hasOwn(flaws, name)) fail(`no flaw named "${name}" in flaws.js`);

const filename = path.join(__dirname, 'server.js');
let source = fs.readFileSync(filename, 'utf8');
flaws[name].edits.forEach(([oldText, newText], i) => {
  const parts = source.split(oldText);
  if (parts.length !== 2) fail(`edit ${i + 1} of "${name}" matches ${parts.length - 1} times, not exactly once`);
  source = parts.join(newText);
});
vm.compileFunction(source, ['require'], { filename })(require);
