// Opens a report narrow in dark and wide in light, and prints what a test wants to know of it as JSON.
// usage: node inspect.js REPORT.html [SCREENSHOT-PREFIX]
/* global document, getComputedStyle */
"use strict";
const { pathToFileURL } = require("node:url");
const { launch } = require("./chromium.js");

async function main([file, prefix]) {
  const browser = await launch();
  const seen = { requests: 0, backgrounds: [] };
  for (const [colorScheme, width] of [["dark", 390], ["light", 1200]]) {
    const page = await browser.newPage({ colorScheme, offline: true, viewport: { width, height: 1600 } });
    page.on("request", (request) => (seen.requests += request.isNavigationRequest() ? 0 : 1));
    await page.goto(pathToFileURL(file).href);
    const { background, ...facts } = await page.evaluate(() => {
      for (const details of document.querySelectorAll("article:first-of-type details")) details.open = true;
      return {
        background: getComputedStyle(document.body).backgroundColor,
        text: document.body.innerText,
        charts: document.querySelectorAll("svg polyline").length,
        live_elements: document.querySelectorAll("script, img, iframe, a").length,
        overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
      };
    });
    Object.assign(seen, facts, { overflows: seen.overflows || facts.overflows }).backgrounds.push(background);
    if (prefix) await page.screenshot({ path: `${prefix}-${colorScheme}.png` });
  }
  await browser.close();
  console.log(JSON.stringify(seen));
}
main(process.argv.slice(2));
