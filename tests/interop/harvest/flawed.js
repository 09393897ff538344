'use strict';
const fs = require('fs');
const path = require('path');
const Module = require('module');
const flaws = require('./flaws');

const name = process.argv[2];
if (!Object.hasOwn(flaws, name)) {
  console.error('usage: node flawed.js NAME (a key of flaws.js)');
  process.exit(2);
}
const file = path.join(__dirname, 'server.js');
let source = fs.readFileSync(file, 'utf8');
for (const [oldText, newText] of flaws[name].edits) {
  const parts = source.split(oldText);
  if (parts.length !== 2) throw new Error(`${name}: an edit matches ${parts.length - 1} times, not once`);
  source = parts.join(newText);
}
const server = new Module(file, module);
server.filename = file;
server.paths = module.paths;
server._compile(source, file);
