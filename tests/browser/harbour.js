// Two players of Harbour in Chromium, with Socket.IO's own client and its default start.
// usage: node harbour.js URL
/* global io, fetch */
"use strict";
const { launch } = require("./chromium.js");

async function dock(browser, url) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.route(`${url}/`, (route) => route.fulfill({ contentType: "text/html", body: '<script src="/socket.io/socket.io.js"></script>' }));
  await context.grantPermissions(["local-network-access"]);
  await page.goto(`${url}/`);
  await page.evaluate(async () => {
    const { token } = await (await fetch("/login", { method: "POST" })).json();
    const socket = (globalThis.socket = io("/sea", { auth: { token }, query: { harbour: "friday" } }));
    await Promise.all([new Promise((docked) => socket.on("harbour", docked)), new Promise((upgraded) => socket.io.engine.on("upgrade", upgraded))]);
  });
  return (...args) => page.evaluate((event) => globalThis.socket.emitWithAck(...event), args);
}

async function main([url]) {
  const browser = await launch();
  const [first, second] = [await dock(browser, url), await dock(browser, url)];
  await first("sail", { ship: "s1", berth: 4 });
  await second("sail", { ship: "s3", berth: 9 });
  await first("launch", { kind: "sloop", count: 2 });
  await second("launch", { kind: "galleon", count: 3 });
  await second("look", {});
  await browser.close();
}
main(process.argv.slice(2));
