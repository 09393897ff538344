// Plays a little of Holdfast in Chromium, beside a second player, and records the first as a HAR file.
// usage: node record.js URL FILE
/* global WebSocket, fetch, location */
"use strict";
const { launch } = require("./chromium.js");

// A page cannot set a WebSocket's headers, so the browser is told to.
async function join(browser, url, options) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  await page.route(`${url}/`, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await context.grantPermissions(["local-network-access"]);
  await page.goto(`${url}/`);
  const ticket = await page.evaluate(async () => (await (await fetch("/login", { method: "POST" })).json()).auth.ticket);
  const devtools = await context.newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.setExtraHTTPHeaders", { headers: { Authorization: `Bearer ${ticket}` } });
  await page.evaluate(async () => {
    const socket = new WebSocket(`ws://${location.host}/play?room=friday`);
    const next = () => new Promise((resolve, reject) => Object.assign(socket, { onerror: reject, onmessage: ({ data }) => data.includes('"state"') || resolve() }));
    let id = 0;
    globalThis.send = (op, data) => (socket.send(JSON.stringify({ id: ++id, op, data })), next());
    await next();
  });
  return { context, send: (...args) => page.evaluate(([op, data]) => globalThis.send(op, data), args) };
}

async function main([url, path]) {
  const browser = await launch();
  const { context, send } = await join(browser, url, { recordHar: { path } });
  await join(browser, url, {});
  await send("ping", {});
  await send("march", { troops: [2, 3], to: [4, 7] });
  await send("march", { troops: [4], to: [12, 3] });
  await send("strike", { troop: 2, target: 6 });
  await send("recruit", { fort: 1, kind: "pike", count: 1 });
  await send("gift", { to: "p2", gold: 5 });
  await send("fortify", { fort: 1 });
  await send("recruit", { fort: 1, kind: "knight", count: 2 });
  await send("disband", { troops: [3] });
  await context.close();
  await browser.close();
}
main(process.argv.slice(2));
