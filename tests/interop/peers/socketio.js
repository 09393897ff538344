// Harbour, on Socket.IO 4: a token from a log-in, a namespace, and an acknowledgement for every event.
"use strict";
const crypto = require("node:crypto");
const http = require("node:http");
const { Server } = require("socket.io");
const { announce, flawed, lookUp, within } = require("./rules.js");

const PRICES = { sloop: 20, galleon: 50 };
const tokens = new Set();
const harbours = new Map();

// Each returns why it refuses, if it does.
const EVENTS = {
  look() {},
  sail(harbour, captain, { ship, berth }) {
    const found = lookUp(harbour.ships, ship);
    if (!within(berth, 0, 19) || !found) return "bad_request";
    if (found.captain !== captain.name && !flawed("sail-any-ship")) return "not_yours";
    found.berth = berth;
  },
  launch(harbour, captain, { kind, count }) {
    const price = lookUp(PRICES, kind);
    if (!price || !within(count, flawed("negative-count") ? -9 : 1, 3)) return "bad_request";
    if (captain.coins < price * (flawed("price-of-one") ? 1 : count)) return "too_poor";
    captain.coins -= price * count;
    for (let made = 0; made < count; made++) addShip(harbour, captain);
  },
};

function addShip(harbour, captain) {
  harbour.ships[`s${++harbour.lastId}`] = { captain: captain.name, berth: 0 };
}

function show(harbour) {
  for (const { socket, coins } of harbour.captains.values()) socket.emit("harbour", { coins, ships: harbour.ships });
}

function dock(socket) {
  const name = String(socket.handshake.query.harbour);
  if (!harbours.has(name)) harbours.set(name, { captains: new Map(), ships: {}, lastId: 0 });
  const harbour = harbours.get(name);
  let captain = harbour.captains.get(socket.handshake.auth.token);
  if (!captain) {
    captain = { name: `captain${harbour.captains.size + 1}`, coins: 100 };
    harbour.captains.set(socket.handshake.auth.token, captain);
    addShip(harbour, captain);
    addShip(harbour, captain);
  }
  captain.socket = socket;
  for (const [event, handle] of Object.entries(EVENTS)) {
    socket.on(event, (...args) => {
      const error = handle(harbour, captain, flawed("null-crashes") ? args[0] : (args[0] ?? {}));
      event === "look" ? socket.emit("harbour", { coins: captain.coins, ships: harbour.ships }) : error || show(harbour);
      if (typeof args.at(-1) === "function") args.at(-1)(error ? { ok: false, error } : { ok: true });
    });
  }
  socket.emit("docked", { you: captain.name });
  show(harbour);
}

const server = http.createServer((request, response) => {
  const token = crypto.randomUUID();
  tokens.add(token);
  response.end(JSON.stringify({ token }));
});
// A heartbeat that goes unanswered ends the connection within any test's time.
new Server(server, { maxHttpBufferSize: 4096, pingInterval: 1000, pingTimeout: 8000 })
  .of("/sea")
  .use(({ handshake }, next) => next(tokens.has(handshake.auth.token) || flawed("any-token") ? undefined : new Error("who?")))
  .on("connection", dock);
server.listen(0, "127.0.0.1", () => announce(server));
