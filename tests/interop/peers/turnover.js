// Rooms that get about 3 KB of state 20 times a second. Each unit lives for two seconds, and a stale id is refused.
// GET /counts says how many commands it has had, and refused.
"use strict";
const http = require("node:http");
const { WebSocketServer } = require("ws");

const UNITS_EACH = 20;
const rooms = new Map();
const counts = { commands: 0, refused: 0 };
let nextId = 1;
let tick = 0;

function enlist(room, owner) {
  const id = `u${nextId++}`;
  room.units.set(id, { id, owner, kind: "soldier", x: nextId % 1000, y: (nextId * 7) % 1000, hp: 100 });
}

const server = http.createServer((request, response) => response.end(JSON.stringify(counts)));
new WebSocketServer({ server }).on("connection", (socket, request) => {
  if (!rooms.has(request.url)) rooms.set(request.url, { seats: new Map(), units: new Map(), joined: 0 });
  const room = rooms.get(request.url);
  const me = `p${++room.joined}`;
  room.seats.set(me, socket);
  for (let count = 0; count < UNITS_EACH; count++) enlist(room, me);
  socket.on("error", () => {});
  socket.on("close", () => room.seats.delete(me) && room.seats.size === 0 && rooms.delete(request.url));
  socket.on("message", (bytes) => {
    const { seq, unit: id, x, y } = JSON.parse(bytes);
    const unit = room.units.get(id);
    const ok = unit?.owner === me;
    if (ok) Object.assign(unit, { x, y });
    counts.commands++;
    counts.refused += ok ? 0 : 1;
    socket.send(JSON.stringify({ type: "ack", seq, ok }));
  });
  socket.send(JSON.stringify({ type: "welcome", you: me }));
});

setInterval(() => {
  tick++;
  for (const room of rooms.values()) {
    for (const owner of tick % 2 === 0 ? room.seats.keys() : []) {
      room.units.delete([...room.units.values()].find((unit) => unit.owner === owner).id);
      enlist(room, owner);
    }
    const state = JSON.stringify({ type: "state", tick, units: [...room.units.values()] });
    for (const socket of room.seats.values()) socket.send(state);
  }
}, 50);

server.listen(0, "127.0.0.1", () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
