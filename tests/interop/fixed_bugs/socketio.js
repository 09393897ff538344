// Kites, on Socket.IO 4: each player flies one kite. Usage: node socketio.js affected|fixed [socketio|engineio]
"use strict";
const http = require("node:http");
const { announce, release, within } = require("./common.js");

const library = process.argv[3] ?? "socketio";
const { Server } = require(`${library}-${release}`);

/** @type {Map<string, Map<string, {height: number}>>} The kites over each field. */
const fields = new Map();

/** @param {import("socketio-fixed").Socket} socket */
function arrive(socket) {
  const name = `field:${socket.handshake.query.field}`;
  const kites = fields.get(name) ?? new Map();
  const kite = { height: 0 };
  const show = (audience = io.to(name)) => audience.emit("sky", { kites: Object.fromEntries(kites) });
  /** @type {(event: string, handle: (payload: any) => boolean) => void} */
  const answer = (event, handle) =>
    socket.on(event, (...args) => {
      const ok = handle(args[0]);
      if (typeof args.at(-1) === "function") args.at(-1)({ ok });
    });

  answer("look", () => show(socket));
  answer("fly", (payload) => {
    if (!within(payload?.height, 1, 50)) return false;
    kite.height = payload.height;
    return show();
  });
  socket.on("disconnect", () => {
    kites.delete(socket.id);
    if (kites.size === 0) fields.delete(name);
    show();
  });
  // Both Engine.IO releases come with a Socket.IO that has the other bug.
  if (library === "engineio") socket.on("error", () => {});

  fields.set(name, kites.set(socket.id, kite));
  socket.join(name);
  socket.emit("welcome", { you: socket.id });
  show();
}

const server = http.createServer((request, response) => response.writeHead(404).end());
server.maxHeadersCount = 0; // For CVE-2024-37890.
const io = new Server(server, { maxHttpBufferSize: 4096, serveClient: false, transports: ["websocket"] });
io.on("connection", arrive);

// The reported bug begins once the server has ended the socket.
server.on("upgrade", (request, socket) => {
  const ignore = () => {};
  socket.on("error", ignore).once("finish", () => socket.off("error", ignore));
});

// For CVE-2023-31125.
const upgrade = io.engine.handleUpgrade.bind(io.engine);
io.engine.handleUpgrade = (request, socket, head) => {
  const transports = new URL(request.url, "http://127.0.0.1").searchParams.getAll("transport");
  if (transports.join() === "websocket") upgrade(request, socket, head);
  else socket.destroy();
};

server.listen(0, "127.0.0.1", () => announce(server));
