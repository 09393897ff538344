"use strict";
const { execSync } = require("node:child_process");
const { chromium } = require("playwright-core");

// Playwright switches off the browser's own background traffic.
exports.launch = () => chromium.launch({ executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() });
