// Plays Foulplay's side of the adapter protocol.
"use strict";
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");

const PACKAGE = path.join(__dirname, "../../harness/adapter/node");

// Starts `source` as an adapter, with `serve` in scope, and the package on NODE_PATH as Foulplay puts it.
function launch(test, source) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "adapter-"));
  fs.symlinkSync(PACKAGE, path.join(folder, "foulplay-adapter"));
  const child = spawn(process.execPath, ["-e", `const { serve } = require("foulplay-adapter"); ${source}`], {
    cwd: folder,
    env: { NODE_PATH: folder },
    timeout: 30_000,
  });
  test.after(() => {
    child.kill();
    fs.rmSync(folder, { recursive: true });
  });
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  const ended = new Promise((resolve) => child.on("close", (code) => resolve({ code, errors })));
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const read = async () => (await lines.next()).value;
  const write = (op, members) => child.stdin.write(`${JSON.stringify({ op, connection: 1, ...members })}\n`);
  return {
    read,
    write,
    async ask(op, members) {
      write(op, members);
      return JSON.parse(await read());
    },
    end() {
      child.stdin.end();
      return ended;
    },
  };
}

// One that has been greeted, with connection 1 open.
async function opened(test, source, options = {}) {
  const adapter = launch(test, source);
  await adapter.ask("hello", { version: 1, options });
  await adapter.ask("open", { variables: { ticket: "t" } });
  return adapter;
}

module.exports = { launch, opened };
