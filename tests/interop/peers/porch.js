// Porch: a game of one counter, with a long way in. A login redirects, a cookie buys a ticket, and the ticket is shown
// on a socket that may be compressed. FLAW switches on one mistake on that way.
"use strict";
const crypto = require("node:crypto");
const http = require("node:http");
const { setTimeout: sleep } = require("node:timers/promises");
const { WebSocketServer } = require("ws");
const { pause } = require("../infrastructure.js");
const { announce, flawed, within } = require("./rules.js");

const SEATS = 3;
const MAX_MESSAGE_BYTES = 2048;
const codes = new Set();
const sessions = new Set();
const tickets = new Set();
const rooms = new Map();

const issue = (set) => {
  const id = crypto.randomUUID();
  set.add(id);
  return id;
};
const parse = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};

function route(request, body, response) {
  const [path, query] = request.url.split("?");
  if (path === "/auth/login") {
    const login = flawed("trusts-login-body") ? (parse(body) ?? null) : (parse(body) ?? {});
    if (typeof login.name !== "string") return response.writeHead(400).end();
    return response.writeHead(303, { location: `callback?${issue(codes)}` }).end();
  }
  if (path === "/auth/callback" && request.method === "GET" && codes.delete(query)) {
    const cookies = [`session=${issue(sessions)}; Path=/api`, "step=callback", "old=1; Path=/; Max-Age=0"];
    return response.writeHead(200, { "set-cookie": cookies }).end();
  }
  // Only the first of those cookies is for here.
  if (path === "/api/ticket" && sessions.has(request.headers.cookie?.replace("session=", "")))
    return response.end(JSON.stringify({ ticket: issue(tickets) }));
  response.writeHead(403).end();
}

const server = http.createServer((request, response) => {
  let body = "";
  request.on("data", (more) => (body = (body + more).slice(0, 4096))).on("end", () => route(request, body, response));
});

const show = (room, player) => player.socket.send(JSON.stringify({ t: "state", counters: room.players.map(({ id, count }) => ({ id, count })) }));

async function greet(socket, { room: name, ticket, name: nickname }) {
  if (flawed("trims-any-name")) nickname.trim();
  if (typeof name !== "string" || !(tickets.has(ticket) || socket.leave)) return socket.close(4001);
  if (!rooms.has(name)) rooms.set(name, { players: [], made: 0 });
  const room = rooms.get(name);
  const hadRoom = room.players.length < SEATS;
  if (!flawed("spends-ticket-late")) tickets.delete(ticket);
  await sleep(20); // The account is looked up.
  tickets.delete(ticket);
  if (socket.readyState !== socket.OPEN && !flawed("seats-the-departed")) return;
  if (flawed("counts-seats-early") ? !hadRoom : room.players.length >= SEATS) return socket.close(4002);
  const player = { id: `p${++room.made}`, key: crypto.randomUUID(), count: 0, socket };
  room.players.push(player);
  if (flawed("seats-twice")) socket.removeListener("close", socket.leave ?? greet);
  socket.leave = () => room.players.splice(room.players.indexOf(player), 1);
  socket.on("close", socket.leave);
  socket.send(JSON.stringify({ t: "welcome", id: player.id, key: player.key }));
}

function obey({ t, room: name, as, key, by }) {
  const room = rooms.get(name);
  const player = room?.players.find((each) => each.id === as);
  const trusted = flawed("key-is-optional") && key === undefined;
  if (!player || (!trusted && player.key !== key)) return;
  if (t === "add" && flawed("loops-before-checking") && Number.isInteger(by)) pause(Math.min(by, 3e8) / 4e5);
  if (t === "add" && within(by, 1, 5)) player.count += by;
  if (t === "look") show(room, player);
}

function serve(socket) {
  let greeted = false;
  socket.on("error", () => {});
  // RFC 6455 allows pongs as a one-way heartbeat.
  const heartbeat = setInterval(() => socket.pong("beat"), 25);
  socket.on("close", () => clearInterval(heartbeat));
  socket.on("message", (bytes) => {
    if (greeted && bytes.length > MAX_MESSAGE_BYTES && flawed("limits-size-late")) return socket.close(1009);
    const message = parse(bytes) ?? {};
    if (message.t === "goodbye" && flawed("client-says-goodbye")) throw new Error("only the server says that");
    if (message.t !== "hello" || (greeted && !flawed("seats-twice"))) return obey(message);
    greeted = true;
    greet(socket, message);
  });
}

const listen = (maxPayload) => new WebSocketServer({ noServer: true, perMessageDeflate: { threshold: 0 }, maxPayload });
const [limited, unlimited] = [listen(MAX_MESSAGE_BYTES), listen(1 << 20)];
server.on("upgrade", (request, stream, head) => {
  const known = request.url.startsWith("/play");
  if (known || !flawed("forgets-refused-sockets")) stream.on("error", () => {});
  if (!known) return stream.end("HTTP/1.1 404 Not Found\r\n\r\n");
  // As a pattern does that backtracks over each run of spaces.
  if (flawed("slow-origin-check")) pause(((/ +/.exec(request.headers.origin ?? "")?.[0].length ?? 0) / 550) ** 2);
  const lax = flawed("limits-size-late") || (flawed("inflates-without-limit") && request.headers["sec-websocket-extensions"]);
  (lax ? unlimited : limited).handleUpgrade(request, stream, head, serve);
});
server.listen(0, "127.0.0.1", () => announce(server));
