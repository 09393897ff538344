// What these games share: a WebSocket server on a free port, and rooms that last while somebody is in them.
"use strict";
const http = require("node:http");
const { WebSocketServer } = require("ws");
const { announce } = require("../peers/rules.js");

exports.host = (onSocket, onRequest = (request, response) => response.writeHead(426).end()) => {
  const server = http.createServer(onRequest);
  new WebSocketServer({ server, maxPayload: 1024 }).on("connection", (socket, request) => {
    // ws has closed the socket by then, and would throw if nobody listened.
    socket.on("error", () => {});
    onSocket(socket, request);
  });
  server.listen(0, "127.0.0.1", () => announce(server));
};

// ws goes on delivering what had arrived before a close, which a game must not obey.
exports.onMessage = (socket, handle) =>
  socket.on("message", (data, binary) => socket.readyState === socket.OPEN && handle(data, binary));

const rooms = new Map();

exports.enter = (name, socket, create) => {
  if (!rooms.has(name)) rooms.set(name, { game: create(), present: 0 });
  const room = rooms.get(name);
  room.present++;
  socket.on("close", () => --room.present || rooms.delete(name));
  return room.game;
};
