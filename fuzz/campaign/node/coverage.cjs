// Node loads this ahead of a server that is being fuzzed. It keeps a file beside itself up to date with what V8's block
// coverage has shown of the server's own code, so that a server that dies takes at most the last moment with it.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { threadId } = require("node:worker_threads");

const PERIOD_MS = 500;
// Brackets, keywords and comments, which V8 counts with whatever block lies about them.
const NO_CODE = /^(?:[\s{}()[\],;]|else\b|try\b|finally\b)*(?:$|\/\/|\/\*|\*)/;
// A handler is often an arrow with no name, after the name of its event. Any other text there may be a secret.
const LISTENER = /\.(?:on|once|onMessage|addEventListener)\(\s*["'`]([^"'`]{1,40})["'`]\s*,\s*$/;

/** @typedef {{ source: string, reached: Uint8Array, functions: Map<number, { name: string, called: boolean }>, summary?: object }} Script */
/** @type {Map<string, Script | null>} */
const scripts = new Map();

/**
 * Null for Node's own code, a dependency, a tool's, and a file that was transformed as it was loaded.
 * @param {import("node:inspector").Profiler.ScriptCoverage} coverage
 * @returns {Script | null}
 */
function open({ url, functions }) {
  if (!url.startsWith("file:") || /\/(node_modules|\.yarn|\.pnp\.[\w.]+$)/.test(url)) return null;
  const file = fileURLToPath(url);
  if (file === __filename || !fs.existsSync(file)) return null;
  const source = fs.readFileSync(file, "utf8");
  if (Math.abs(functions[0].ranges[0].endOffset - source.length) > 1) return null;
  return { source, reached: new Uint8Array(source.length), functions: new Map() };
}

/**
 * Each take has only what ran since the last, with inner ranges after those that hold them.
 * @param {Script} script
 * @param {import("node:inspector").Profiler.FunctionCoverage[]} functions
 * @returns {boolean} Whether any of it is new.
 */
function add(script, functions) {
  const ran = new Uint8Array(script.source.length);
  for (const { functionName, ranges } of functions) {
    for (const { startOffset, endOffset, count } of ranges) ran.fill(Math.sign(count), startOffset, endOffset);
    const { startOffset, endOffset, count } = ranges[0];
    if (startOffset === 0 && endOffset >= ran.length - 1) continue;
    const called = count > 0 || Boolean(script.functions.get(startOffset)?.called);
    script.functions.set(startOffset, { name: functionName, called });
  }
  let isNew = false;
  for (let offset = 0; offset < ran.length; ++offset) {
    if (ran[offset] > script.reached[offset]) [script.reached[offset], isNew] = [1, true];
  }
  return isNew;
}

/**
 * A line is reached only if all of it is, so that the refusal in `if (bad) return refuse();` counts.
 * @param {Script} script
 */
function summarise({ source, reached, functions }) {
  /** @type {Record<number, boolean>} */
  const lines = {};
  /** @type {Record<string, { name: string, line: number, called: boolean }>} */
  const named = {};
  let start = 0;
  for (const [index, text] of source.split("\n").entries()) {
    const words = [...text.replace(/\s\/\/.*/, "").matchAll(/\w+/g)];
    if (!NO_CODE.test(text)) lines[index + 1] = words.every((word) => reached[start + (word.index ?? 0)] === 1);
    for (let offset = start; offset <= start + text.length; ++offset) {
      const found = functions.get(offset);
      if (!found) continue;
      const event = LISTENER.exec(text.slice(Math.max(offset - start - 60, 0), offset - start));
      named[offset] = { name: found.name || (event ? `"${event[1]}"` : ""), line: index + 1, called: found.called };
    }
    start += text.length + 1;
  }
  return { lines, functions: named };
}

/** @param {import("node:inspector").Profiler.ScriptCoverage[]} taken */
function save(taken) {
  let isNew = false;
  for (const coverage of taken) {
    if (!scripts.has(coverage.url)) scripts.set(coverage.url, open(coverage));
    const script = scripts.get(coverage.url);
    if (script && add(script, coverage.functions)) [script.summary, isNew] = [summarise(script), true];
  }
  if (!isNew) return;
  const summaries = [...scripts].flatMap(([url, script]) => (script ? [[fileURLToPath(url), script.summary]] : []));
  const file = path.join(__dirname, `${process.pid}-${threadId}`);
  fs.writeFileSync(file, JSON.stringify(Object.fromEntries(summaries)));
  fs.renameSync(file, `${file}.json`);
}

// A fault of ours must not pass for the server's death, and a Node may have been built without the inspector.
/** @param {() => void} work */
function quietly(work) {
  try {
    work();
  } catch {
    // The report then has no coverage, or less.
  }
}

quietly(() => {
  const session = new (require("node:inspector").Session)();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  const take = () => session.post("Profiler.takePreciseCoverage", (_error, taken) => quietly(() => save(taken.result)));
  setInterval(take, PERIOD_MS).unref();
  process.on("exit", take);
});
