// Plays a little of Holdfast in Chromium, beside a second player, and records the first as a HAR file.
// usage: node record.js URL FILE
/* global WebSocket, fetch, location */
"use strict";
const net = require("node:net");
const { launch } = require("./chromium.js");

// A page cannot set a WebSocket's headers, so a relay adds the one with the ticket. Returns the relay's URL.
async function relay(server, ticket) {
  const listener = net.createServer((client) => {
    const upstream = net.connect(Number(server.split(":")[2]), "127.0.0.1");
    for (const socket of [client, upstream]) socket.on("error", () => {}).unref();
    client.once("data", (request) => {
      upstream.write(request.toString().replace("\r\nUpgrade:", `\r\nAuthorization: Bearer ${ticket()}$&`));
      client.pipe(upstream).pipe(client);
    });
  });
  await new Promise((listening) => listener.listen(0, "127.0.0.1", listening).unref());
  return `http://127.0.0.1:${listener.address().port}`;
}

async function join(browser, server, options) {
  let ticket = "";
  const url = await relay(server, () => ticket);
  const context = await browser.newContext(options);
  const page = await context.newPage();
  await page.route(`${url}/`, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await context.grantPermissions(["local-network-access"]);
  await page.goto(`${url}/`);
  ticket = await page.evaluate(async () => (await (await fetch("/login", { method: "POST" })).json()).auth.ticket);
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
