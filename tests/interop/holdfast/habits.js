// What sound servers do: node ../variant.js holdfast NAME. Each is a list of edits: [text, replacement].
"use strict";
const before = (text, more) => [text, `${more}\n${text}`];
const atTheTop = (code) => before("class Refusal extends Error {}", code);
const onJoin = (code) => before('socket.on("error", () => {});', code);
const linked = (up, down) => [
  ['server.listen(Number(process.env.PORT ?? 0), "127.0.0.1", () => {', `infrastructure.behindLink(server, ${up}, ${down}, () => {`],
];
const income = (gold, ms) => [
  atTheTop(`setInterval(() => rooms.forEach((room) => room.players.forEach((p) => (p.gold += ${gold}))), ${ms});`),
];
const TROOP = "{ owner, kind, at: [0, 0], hp: 10 }";
const SEND = "socket.send(JSON.stringify(message));";
const newIds = (make) => [
  ["room.troops[room.nextId++] = { owner, kind", `room.troops[${make}] = { owner, kind`],
  ["room.forts[room.nextId++]", `room.forts[${make}]`],
];

module.exports = {
  // These four contradict the profile's `exact`.
  income: income(1, 1000),
  "income-in-lumps": income(10, 5000),
  "troops-age": [
    [TROOP, "{ owner, kind, at: [0, 0], hp: 10, age: 0 }"],
    atTheTop("setInterval(() => rooms.forEach((room) => Object.values(room.troops).forEach((t) => t.age++)), 1000);"),
  ],
  "troops-tell-the-time": [[TROOP, "{ owner, kind, at: [0, 0], hp: 10, get now() { return Date.now(); } }"]],

  latency: linked("() => 75", "() => 75"),
  jitter: linked("() => 0", "() => 150 * Math.random()"),
  "late-replies": [onJoin("infrastructure.delayOutput(socket, () => 40 + 110 * Math.random());")],
  tick: [onJoin("infrastructure.delayOutput(socket, () => infrastructure.untilTick(200));")],
  database: [
    onJoin("const queue = infrastructure.lane();"),
    ["(bytes, isBinary) => onMessage(room, player, socket, bytes, isBinary)", "(bytes, isBinary) => queue(5 + 25 * Math.random(), () => onMessage(room, player, socket, bytes, isBinary))"],
  ],
  pauses: [atTheTop("setInterval(() => infrastructure.pause(400), 2000);")],
  chatter: [
    onJoin(`const talk = setInterval(() => send(socket, { ev: "news", id: 7, ok: true, gold: Math.floor(200 * Math.random()) }), 50);
      socket.on("close", () => clearInterval(talk));`),
  ],
  pings: [
    onJoin(`let asked = 0;
      const beat = setInterval(() => socket.ping(String(++asked)), 100);
      socket.on("close", () => clearInterval(beat));`),
    ['.on("pong", onControl)', '.on("pong", () => (asked > 0 ? asked-- : onControl()))'],
  ],
  "forts-show-a-kind": [["{ owner: player.id, level: 1 }", '{ owner: player.id, kind: "keep", level: 1 }']],
  uuids: [...newIds("crypto.randomUUID()"), ["Number.isInteger(id)", 'typeof id === "string"']],
  // JSON.parse would round them, so they are marked as it reads them.
  "wide-ids": [
    ...newIds("2n ** 64n - 1000n + BigInt(room.nextId++)"),
    ["JSON.parse(bytes);", `JSON.parse(String(bytes).replace(/(?<=[[,:])\\d{20}(?=[\\],}])/g, '"#$&"'), (key, v) => (typeof v === "string" && /^#\\d{20}$/.test(v) ? BigInt(v.slice(1)) : v));`],
    ["Number.isInteger(id)", 'typeof id === "bigint" || Number.isInteger(id)'],
  ],
  "large-state": [
    atTheTop("const TERRAIN = JSON.stringify(Array.from({ length: 2000 }, (_, row) => String(row).padEnd(97, '.')));"),
    [SEND, "socket.send(JSON.stringify(message).replace(/(?<=^.\"ev\":\"state\",)/, () => `\"terrain\":${TERRAIN},`));"],
  ],
  "shuffled-keys": [[SEND, "socket.send(JSON.stringify(message, infrastructure.shuffled));"]],
  "slow-logins": [['response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ auth: { ticket } }));', "setTimeout(() => response.end(JSON.stringify({ auth: { ticket } })), 800);"]],
  "limited-logins": [
    atTheTop("const mayLogIn = infrastructure.window(60);"),
    before("const ticket = crypto.randomUUID();", 'if (!mayLogIn()) return response.writeHead(429, { "retry-after": "1" }).end();'),
  ],
  "capped-connections": [before("if (!name) return deny(404);", "if (sockets.clients.size >= 24) return deny(503);")],
  "dropped-connections": [before('server.on("upgrade", (request, stream, head) => {', "server.maxConnections = 48;")],
};
