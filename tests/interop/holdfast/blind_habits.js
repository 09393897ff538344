// More sound variants, by an author who had not seen the oracles: node ../variant.js holdfast NAME
"use strict";

module.exports = {
  // Output leaves on a 20 Hz network tick, many frames to a write; state keyframes repeat every 2 s.
  alder: [
    [
      `  else socket.send(JSON.stringify(message));
}`,
      `  else {
    if (!socket.stream.writableCorked) socket.stream.cork();
    corked.add(socket.stream);
    socket.send(JSON.stringify(message));
    if (socket.stream.writableLength > 32768) socket.stream.uncork();
  }
}
const corked = new Set();
setInterval(() => {
  for (const stream of corked) stream.uncork();
  corked.clear();
}, 50);
setInterval(() => rooms.forEach((room) => broadcast(room)), 2000);`,
    ],
    ["(socket) => join(name, ticket, socket)", "(socket) => join(name, ticket, Object.assign(socket, { stream }))"],
  ],

  // Signed JWT tickets, looked up in a remote session store, behind a balancer that adds headers and a cookie.
  birch: [
    [
      "const rooms = new Map();",
      `const rooms = new Map();
const SESSION_STORE_MS = 140;
const signingKey = crypto.randomBytes(32);
function mintTicket() {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const claims = { iss: "holdfast", sub: crypto.randomUUID(), iat: Math.floor(Date.now() / 1000) };
  const body = part({ alg: "HS256", typ: "JWT" }) + "." + part(claims);
  return body + "." + crypto.createHmac("sha256", signingKey).update(body).digest("base64url");
}
const edgeHeaders = () => ({
  "via": "1.1 edge",
  "x-request-id": crypto.randomUUID(),
  "cache-control": "no-store",
  "set-cookie": "route=pool-a; Path=/; HttpOnly; SameSite=Strict",
});
const edgeLines = () => Object.entries(edgeHeaders()).map((header) => header.join(": "));`,
    ],
    ["const ticket = crypto.randomUUID();", "const ticket = mintTicket();"],
    ["  request.resume();", "  request.resume();\n  response.setHeaders(new Map(Object.entries(edgeHeaders())));"],
    ["JSON.stringify({ auth: { ticket } })", `JSON.stringify({ region: "eu-1", auth: { scheme: "Bearer", ticket } })`],
    [
      `server.on("upgrade", (request`,
      `sockets.on("headers", (headers) => headers.push(...edgeLines()));
server.on("upgrade", (request`,
    ],
    [
      `  if (!tickets.has(ticket)) return deny(401);
  sockets.handleUpgrade(request, stream, head, (socket) => join(name, ticket, socket));`,
      `  const valid = tickets.has(ticket);
  setTimeout(() => {
    if (!valid) return deny(401);
    sockets.handleUpgrade(request, stream, head, (socket) => join(name, ticket, socket));
  }, SESSION_STORE_MS);`,
    ],
  ],

  // Every message carries a sequence number and the time; presence, clock and goodbye events are added.
  cedar: [
    [
      "else socket.send(JSON.stringify(message));",
      "else socket.send(JSON.stringify({ seq: ++socket.seq, ts: Date.now(), ...message }));",
    ],
    [
      "function seat(room, ticket) {",
      `function announce(room, who, online) {
  for (const other of room.players) {
    if (other !== who && other.socket) send(other.socket, { ev: "presence", player: who.id, online });
  }
}

function seat(room, ticket) {`,
    ],
    [`  socket.on("error", () => {});`, `  socket.on("error", () => {});\n  socket.seq = 0;`],
    [
      "  player.socket?.close(4000);",
      `  if (player.socket) send(player.socket, { ev: "bye", reason: "signed_in_elsewhere" });
  player.socket?.close(4000, "signed in elsewhere");`,
    ],
    ["    player.socket = null;", "    player.socket = null;\n    announce(room, player, false);"],
    [
      `lastId: player.lastId });
  broadcast(room);`,
      `lastId: player.lastId });
  send(socket, { ev: "config", prices: PRICES, board: BOARD, rate: RATE });
  broadcast(room);
  announce(room, player, true);
  const clock = setInterval(() => send(socket, { ev: "clock", online: room.players.filter((p) => p.socket).length }), 1000);
  socket.on("close", () => clearInterval(clock));`,
    ],
  ],

  // Pieces take time-ordered 53-bit ids unique across rooms; refusals carry help text, a trace id and a fresh state.
  dogwood: [
    [
      "function addTroop(room, owner, kind) {",
      `let lastPieceId = 0;
function pieceId() {
  lastPieceId = Math.max(lastPieceId + 1, Date.now() * 1024) + crypto.randomInt(64);
  return lastPieceId;
}
const HELP = {
  bad_request: "The request is not valid.",
  unknown_op: "No such operation. Is your client up to date?",
  not_found: "That no longer exists.",
  not_yours: "You do not command that.",
  friendly: "You cannot strike your own troops.",
  too_poor: "You do not have enough gold.",
  army_full: "Your army is at full strength.",
  stale: "That request id was already used.",
  slow_down: "Too many requests. Try again shortly.",
};
const OUT_OF_SYNC = new Set(["not_found", "not_yours", "too_poor", "army_full"]);
function addTroop(room, owner, kind) {`,
    ],
    ["room.troops[room.nextId++]", "room.troops[pieceId()]"],
    ["room.forts[room.nextId++]", "room.forts[pieceId()]"],
    [
      "    send(socket, { re: request.id, ok: false, error: error.message });",
      `    // The client predicted wrongly, so it is given the true state to roll back to.
    if (OUT_OF_SYNC.has(error.message)) send(socket, { ev: "state", gold: player.gold, troops: room.troops, forts: room.forts });
    const trace = crypto.randomBytes(16).toString("hex");
    send(socket, { re: request.id, ok: false, error: error.message, detail: HELP[error.message], trace });`,
    ],
  ],

  // A room's output waits for its journal's group commit; pings and slow_down skip the wait, so replies can overtake.
  elm: [
    [
      "function send(socket, message) {",
      `function beginCommit(room) {
  room.commit ??= { held: [], timer: setTimeout(() => endCommit(room), crypto.randomInt(20, 90)) };
}
function endCommit(room) {
  if (!room.commit) return;
  const { held, timer } = room.commit;
  room.commit = null;
  clearTimeout(timer);
  for (const [socket, message] of held) sendNow(socket, message);
}
function send(socket, message) {
  const { commit } = socket.room;
  if (!commit) return sendNow(socket, message);
  if (commit.held.push([socket, structuredClone(message)]) >= 64) endCommit(socket.room);
}
function sendNow(socket, message) {`,
    ],
    [
      `    if (request.op !== "ping") broadcast(room);`,
      `    if (request.op === "ping") return sendNow(socket, { re: request.id, ok: true });
    beginCommit(room);
    broadcast(room);`,
    ],
    [
      "    send(socket, { re: request.id, ok: false, error: error.message });",
      `    const deliver = error.message === "slow_down" ? sendNow : send;
    deliver(socket, { re: request.id, ok: false, error: error.message });`,
    ],
    [
      "  player.socket = socket;",
      `  player.socket = socket;
  socket.room = room;
  // Whatever is owed goes out before a close frame.
  const close = socket.close.bind(socket);
  socket.close = (...args) => {
    endCommit(room);
    close(...args);
  };`,
    ],
    [`  send(socket, { ev: "joined"`, `  sendNow(socket, { ev: "joined"`],
  ],
};
