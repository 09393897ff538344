// An adapter for Holdfast that goes wrong in the one way that is named, once it has decoded so many frames:
// node hostile.js WAY FRAMES FILE. It starts a child of its own, and writes both process ids to the file.
"use strict";
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const readline = require("node:readline");

const [way, frames, file] = process.argv.slice(2);
const child = spawn("sleep", ["600"], { stdio: "inherit" });
fs.appendFileSync(file, `${process.pid} ${child.pid}\n`);

const say = (answer) => process.stdout.write(JSON.stringify(answer) + "\n");
function pour(stream, text) {
  stream.write(text, () => setImmediate(pour, stream, text));
}

const ways = {
  dies: () => process.exit(7),
  "is-killed": () => process.kill(process.pid, "SIGKILL"),
  hangs: () => {},
  "stops-reading": () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  "endless-line": () => pour(process.stdout, "x".repeat(65536)),
  "endless-lines": () => pour(process.stdout, '{"messages":[]}\n'.repeat(1000)),
  "endless-errors": () => pour(process.stderr, "my last words\n".repeat(5000)),
  rubbish: () => process.stdout.write("\u001b[2Jnot JSON\n"),
  "wrong-answer": () => say({ messages: 7 }),
  "wrong-version": () => say({ version: 99 }),
};

let decoded = 0;
let ticket = "";
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (request.op === "open") ticket = request.variables.ticket;
  if (request.op === "decode") ++decoded;
  if (decoded >= Number(frames)) {
    fs.writeSync(2, `my last words\nthe ticket was <${ticket}>\n`);
    ways[way]();
  } else if (request.op === "hello") {
    say({ version: 1, hooks: ["decode"] });
  } else {
    say(request.op === "decode" ? { messages: [JSON.parse(request.text)] } : {});
  }
});
