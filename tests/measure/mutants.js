// Makes mechanical mutants of the target's codec, ingress and validation, and logs which of them die by a finding of the
// match fuzzer, with the review's probes among its seeds. A mutant that has its line in the log is not run again.
// usage: node tests/measure/mutants.js LOG COPY [COUNT] [SEED] [TIME]      after ./dev build
"use strict";
const { execFileSync, spawn, spawnSync } = require("node:child_process");
const crypto = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const [log, , count = "100", seed = "1", time = "30s"] = process.argv.slice(2);
const copy = path.resolve(process.argv[3]);
const root = path.join(__dirname, "../..");
const build = path.join(root, "build/release");
const FLIPPED = { "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==" };
const OPERATORS = [
  [/(?<= )(<=|>=|==|!=|<|>)(?= )/g, (operator) => [FLIPPED[operator]]],
  [/(?<=\bif \()(?!const |std::string_view )(.*)(?=\) (return|continue|refuse|\{))/g, (test) => [`((void)(${test}), false)`]],
  [/(?<= )(&&|\|\|)(?= |$)/g, (operator) => [operator === "&&" ? "||" : "&&"]],
  [/(?<=[ (])!(?=[\w(])/g, () => [""]],
];
const CONSTANTS = [/(?<![\w'.])\d+(?![\w'.])/g, (digits) => [Number(digits) + 1, Number(digits) - 1].filter((n) => n >= 0).map(String)];

// Settings rather than logic; the binary wire, which `match` does not speak; and the simulation, which validates nothing.
const LEFT_OUT = /^(limits|rules|unpack|step|world|spawning)\./;

// A seeded flaw's branch is never taken.
function* mutants() {
  for (const folder of ["target/codec", "target/ingress", "target/commands", "target/engine"]) {
    for (const name of fs.readdirSync(path.join(root, folder)).filter((each) => !LEFT_OUT.test(each))) {
      const file = `${folder}/${name}`;
      for (const [index, line] of fs.readFileSync(path.join(root, file), "utf8").split("\n").entries()) {
        if (/flawed\(|static_assert|^#|^\s*template|Formation::|slot % 2/.test(line)) continue;
        // The engine's constants are what a command does, and not whether it may.
        for (const [pattern, replacements] of folder === "target/engine" ? OPERATORS : [...OPERATORS, CONSTANTS]) {
          for (const { 0: old, index: at } of line.replace(/\/\/.*/, "").matchAll(pattern)) {
            for (const text of replacements(old)) {
              const mutated = line.slice(0, at) + text + line.slice(at + old.length);
              yield { file, index, mutated, name: `${file}:${index + 1}: ${mutated.trim()}` };
            }
          }
        }
      }
    }
  }
}

// The build's own commands, with the core taken from the copy a folder at a time, so that ccache has all but the mutated.
const commands = execFileSync("ninja", ["-C", build, "-t", "commands", "foulplay-fuzz-match"], { encoding: "utf8" }).trim().split("\n");
const compiler = (library) => commands.find((line) => line.includes(`-o fuzz/CMakeFiles/${library}.dir/`)).replace(/ -MD .*/, "").replace(" -I", ` -I${copy} -I`);
const FOLDERS = ["engine", "commands", "codec", "ingress", "match"];
const core = FOLDERS.map((folder) => `${copy}/${folder}.cpp`);
// Everything that knows the core's layout is built from the copy, or a mutant that changes it would crash.
const adapter = `${copy}/adapter.cpp`;
const program = `${copy}/foulplay-fuzz-mutant`;
const succeeds = (command) => spawnSync("sh", ["-c", command], { cwd: build, stdio: "ignore" }).status === 0;
const builds = () =>
  core.every((source) => succeeds(`${compiler("fuzzed_core").replace("-fcoverage-mapping", "")} -w -O1 -c ${source} -o ${source}.o`)) &&
  succeeds(`${compiler("fuzz_reference")} -w -O0 -c ${adapter} -o ${adapter}.o`) &&
  succeeds(
    commands.at(-1).replace(/ -o \S+/, ` -o ${program} ${[adapter, ...core].join(".o ")}.o`).replace(/fuzz\/lib(fuzzed_core|fuzz_reference)\.a|fuzz\/CMakeFiles\S+/g, ""),
  );

// Returns the rules that were violated, or why nothing could be concluded.
async function fate() {
  if (!builds()) return "stillborn";
  const out = path.join(copy, "out");
  fs.rmSync(out, { recursive: true, force: true });
  fs.cpSync(path.join(root, "corpora/seeds"), `${out}/corpus`, { recursive: true });
  fs.renameSync(`${out}/corpus/match`, `${out}/corpus/${path.basename(program)}`);
  const flags = ["--target", program, "--time", time, "--seed", seed, "--corpus", `${out}/corpus`, "--out", out];
  const campaign = spawn(path.join(root, "build/bin/foulplay"), ["fuzz", ...flags], { stdio: "ignore" });
  const found = () => (fs.existsSync(`${out}/findings`) ? fs.readdirSync(`${out}/findings`) : []).filter((name) => name.endsWith(".toml"));
  while (campaign.exitCode === null && found().length === 0) await sleep(100);
  if (campaign.kill("SIGTERM")) await once(campaign, "exit");
  if (found().length > 0) return `killed ${[...new Set(found().map((name) => name.replace(/-\w+\.toml$/, "")))]}`;
  return campaign.exitCode === 0 ? "survived" : "inconclusive";
}

async function main() {
  fs.cpSync(path.join(root, "target"), path.join(copy, "target"), { recursive: true });
  fs.writeFileSync(adapter, '#include "fuzz/reference/subject.cpp"\n#include "fuzz/reference/target_core.cpp"\n');
  for (const folder of FOLDERS) {
    const sources = fs.readdirSync(path.join(copy, "target", folder)).filter((name) => name.endsWith(".cpp"));
    fs.writeFileSync(`${copy}/${folder}.cpp`, sources.map((name) => `#include "target/${folder}/${name}"\n`).join(""));
  }
  if ((await fate()) !== "survived") throw new Error("the sound copy does not build, or does not pass");
  const rank = (mutant) => crypto.createHash("sha256").update(seed + mutant.name).digest("hex");
  fs.appendFileSync(log, "");
  for (const mutant of [...mutants()].sort((a, b) => rank(a).localeCompare(rank(b)))) {
    const lines = fs.readFileSync(log, "utf8").split("\n").filter(Boolean);
    if (lines.filter((line) => !line.startsWith("stillborn")).length >= Number(count)) break;
    if (lines.some((line) => line.endsWith(`\t${mutant.name}`))) continue;
    const file = path.join(copy, mutant.file);
    const sound = fs.readFileSync(file, "utf8");
    fs.writeFileSync(file, sound.split("\n").with(mutant.index, mutant.mutated).join("\n"));
    fs.appendFileSync(log, `${await fate()}\t${mutant.name}\n`);
    fs.writeFileSync(file, sound);
  }
}

main();
