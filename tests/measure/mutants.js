// Makes mechanical mutants of the target's codec and ingress in a copy of the checkout, and logs which of them a
// review and a short fuzz campaign kill. A mutant that has its line in the log is not run again.
// usage: node tests/measure/mutants.js LOG COPY [COUNT] [SEED]
"use strict";
const { execFileSync, spawnSync } = require("node:child_process");
const crypto = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

const [log, copy, count = "60", seed = "1"] = process.argv.slice(2);
const root = path.join(__dirname, "../..");
const FLIPPED = { "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==" };
const OPERATORS = [
  [/(?<= )(<=|>=|==|!=|<|>)(?= )/g, (operator) => [FLIPPED[operator]]],
  [/(?<=\bif \()(?!const |std::string_view )(.*)(?=\) (return|continue|refuse|\{))/g, (test) => [`((void)(${test}), false)`]],
  [/(?<![\w'.])\d+(?![\w'.])/g, (digits) => [Number(digits) + 1, Number(digits) - 1].filter((n) => n >= 0).map(String)],
];

// The limits are settings rather than logic, and a seeded flaw's branch is never taken.
function* mutants() {
  for (const folder of ["target/codec", "target/ingress"]) {
    for (const name of fs.readdirSync(path.join(root, folder)).filter((each) => !each.startsWith("limits."))) {
      const file = `${folder}/${name}`;
      for (const [index, line] of fs.readFileSync(path.join(root, file), "utf8").split("\n").entries()) {
        if (/flawed\(|static_assert|^#|^\s*template/.test(line)) continue;
        for (const [pattern, replacements] of OPERATORS) {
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

const run = (program, ...args) => spawnSync(program, args, { cwd: copy, stdio: "ignore", timeout: 1_800_000 }).status;
const builds = (target) => run("ninja", "-C", "build/release", "-j1", target) === 0;

// Returns the rules that were violated, or why nothing could be concluded.
function judge(...args) {
  const status = run("build/bin/foulplay", ...args, "--out", "out");
  if (status === 2) return "it does not start";
  const report = JSON.parse(fs.readFileSync(path.join(copy, "out/report.json"), "utf8"));
  if (status === 3) return `inconclusive: ${report.problem || report.rules.find((rule) => rule.verdict === "inconclusive").id}`;
  return [...new Set(report.findings.map((finding) => finding.rule))].join(",");
}

function fate() {
  if (!builds("foulplay-target")) return "stillborn";
  const reviewed = judge("review");
  if (reviewed) return `review ${reviewed}`;
  if (!builds("foulplay-fuzz-match")) return "stillborn";
  const fuzzed = judge("fuzz", "--time", "15s");
  return fuzzed ? `fuzz ${fuzzed}` : "survived";
}

fs.mkdirSync(copy, { recursive: true });
for (const file of execFileSync("git", ["ls-files", "-co", "--exclude-standard"], { cwd: root, encoding: "utf8" }).trim().split("\n")) {
  const [from, to] = [path.join(root, file), path.join(copy, file)];
  if (!fs.existsSync(to) || !fs.readFileSync(from).equals(fs.readFileSync(to))) fs.cpSync(from, to);
}
if (run("cmake", "--preset", "release") !== 0 || !builds("foulplay")) throw new Error("the copy does not build");

const rank = (mutant) => crypto.createHash("sha256").update(seed + mutant.name).digest("hex");
fs.appendFileSync(log, "");
for (const mutant of [...mutants()].sort((a, b) => rank(a).localeCompare(rank(b)))) {
  const lines = fs.readFileSync(log, "utf8").split("\n").filter(Boolean);
  if (lines.filter((line) => !line.startsWith("stillborn")).length >= Number(count)) break;
  if (lines.some((line) => line.endsWith(`\t${mutant.name}`))) continue;
  const file = path.join(copy, mutant.file);
  const sound = fs.readFileSync(file, "utf8");
  fs.writeFileSync(file, sound.split("\n").with(mutant.index, mutant.mutated).join("\n"));
  fs.appendFileSync(log, `${fate()}\t${mutant.name}\n`);
  fs.writeFileSync(file, sound);
}
