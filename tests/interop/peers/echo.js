// A plain `ws` echo server. With FLAW=no-error-listener, the first bad frame ends the process.
"use strict";
const { WebSocketServer } = require("ws");
const { announce, flawed } = require("./rules.js");

const server = new WebSocketServer({ host: "127.0.0.1", port: 0, maxPayload: 70_000 }, () => announce(server));
server.on("connection", (socket) => {
  if (!flawed("no-error-listener")) socket.on("error", () => {});
  socket.on("message", (data, binary) => socket.send(data, { binary }));
});
