// Adds up the coverage.json files of several `foulplay fuzz --coverage` runs, for the target's core without its
// seeded flaws, and lists what was never reached.
// usage: node tests/measure/coverage.js FILE...
"use strict";
const fs = require("node:fs");

const files = new Map();
for (const name of process.argv.slice(2)) {
  for (const file of JSON.parse(fs.readFileSync(name, "utf8")).data[0].files) {
    if (!/\/target\/(engine|commands|codec|ingress|match)\//.test(file.filename)) continue;
    if (!files.has(file.filename)) files.set(file.filename, { lines: new Map(), branches: new Map() });
    const { lines, branches } = files.get(file.filename);
    const note = (map, key, hits) => map.set(key, (map.get(key) ?? 0) + hits);
    // As llvm-cov has it: a line counts if a region that starts on it, or runs into it, was entered.
    file.segments.forEach(([line, , hits, counted, , gap], index) => {
      if (!counted || gap) return;
      for (let each = line; each <= (file.segments[index + 1]?.[0] ?? line); each++) note(lines, each, hits);
    });
    for (const [line, column, , end, taken, passed] of file.branches) {
      note(branches, `${line}:${column}-${end} true`, taken);
      note(branches, `${line}:${column}-${end} false`, passed);
    }
  }
}

// The lines of each statement that asks about a flaw, with the block that only the flaw enters.
function flawLines(source) {
  const found = new Set();
  source.forEach((text, index) => {
    if (!text.includes("flawed(")) return;
    let last = index;
    while (!/[;{]$/.test(source[last])) last++;
    if (/^\s*if \((.*; )?flawed\(/.test(text) && source[last].endsWith("{")) {
      const closing = `${/^\s*/.exec(text)[0]}}`;
      while (!source[last].startsWith(closing)) last++;
    }
    for (let line = index; line <= last; line++) found.add(line + 1);
  });
  return found;
}

const totals = { lines: [0, 0], branches: [0, 0], "lines outside the declarations": [0, 0] };
for (const [name, counts] of files) {
  const source = fs.readFileSync(name, "utf8").split("\n");
  const flawed = flawLines(source);
  for (const unit of ["lines", "branches"]) {
    for (const [place, hits] of counts[unit]) {
      const line = parseInt(place, 10);
      if (flawed.has(line)) continue;
      // The commands' declarations are evaluated by the compiler, where nothing is counted.
      const runs = unit === "lines" && !/\/commands\/(commands|declaration)\.hpp$/.test(name);
      for (const total of runs ? [totals.lines, totals["lines outside the declarations"]] : [totals[unit]]) {
        total[0] += hits > 0 ? 1 : 0;
        total[1] += 1;
      }
      if (hits === 0) console.log(`${name.replace(/.*\/target\//, "")}:${place} ${source[line - 1].trim()}`);
    }
  }
}
for (const [unit, [covered, all]] of Object.entries(totals)) {
  console.log(`${unit}: ${covered} of ${all}, ${((100 * covered) / all).toFixed(1)}%`);
}
