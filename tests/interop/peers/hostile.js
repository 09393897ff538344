// A server that sets out to hang, crash or fool its client, in the one way that is named: node hostile.js WAY
"use strict";
const crypto = require("node:crypto");
const net = require("node:net");
const { announce } = require("./rules.js");

const TOKEN = "hostile-token-5f2c9a/+=";
const NASTY = `<script>document.title='pwned'</script><img src=x onerror=alert(1)>]]>\u001b[2J\u009b\uffff\n# @someone ${TOKEN}`;

function frame(payload, first = 0x81) {
  const body = Buffer.from(payload);
  const length = Buffer.alloc(8);
  length.writeBigUInt64BE(BigInt(body.length));
  return Buffer.concat([body.length < 126 ? Buffer.of(first, body.length) : Buffer.of(first, 127, ...length), body]);
}
const message = (value) => frame(JSON.stringify(value));

// As fast as the client reads, with a turn of the event loop between writes for the other connections.
function pour(socket, next) {
  const write = () => {
    if (socket.destroyed) return;
    socket.write(next()) ? setImmediate(write) : socket.once("drain", () => setImmediate(write));
  };
  write();
}

// Calls `answer` with each whole text message as JSON, and answers pings and closes.
function converse(socket, answer) {
  let bytes = Buffer.alloc(0);
  socket.on("data", (more) => {
    for (bytes = Buffer.concat([bytes, more]); bytes.length >= 6; ) {
      const start = (bytes[1] & 127) === 126 ? 8 : 6;
      const end = start + (start === 8 ? bytes.readUInt16BE(2) : bytes[1] & 127);
      if (bytes.length < end) return;
      const payload = bytes.subarray(start, end).map((byte, index) => byte ^ bytes[start - 4 + (index % 4)]);
      if (bytes[0] === 0x89) socket.write(frame(payload, 0x8a));
      if (bytes[0] === 0x88) socket.end(frame(payload, 0x88));
      if (bytes[0] === 0x81) answer(JSON.parse(payload.toString()));
      bytes = bytes.subarray(end);
    }
  });
}

let made = 0;
const seat = (socket) => socket.write(Buffer.concat([message({ ev: "joined", you: "p1" }), message({ ev: "state", units: [] })]));
const ON_OPEN = {
  "silent-once-open": () => {},
  "silent-once-seated": seat,
  "endless-message": (socket) => (socket.write(frame("[", 0x01)), pour(socket, () => frame("1,".repeat(30_000), 0x00))),
  "huge-length": (socket) => socket.write(Buffer.of(0x81, 127, 0x80, 0, 0, 0, 0, 0, 0, 0)),
  "deep-nesting": (socket) => socket.write(frame("[".repeat(100_000) + "]".repeat(100_000))),
  "endless-pings": (socket) => (socket.pause(), pour(socket, () => Buffer.concat(Array(500).fill(frame("x".repeat(125), 0x89))))),
  "reset-mid-frame": (socket) => socket.write(message({ ev: "joined", you: "p1" }).subarray(0, 9), () => socket.resetAndDestroy()),
  "growing-state"(socket) {
    seat(socket);
    converse(socket, ({ id }) => socket.write(message({ re: id, ok: true })));
    pour(socket, () => message({ ev: "state", units: Array.from({ length: 200 }, () => ({ id: made++, owner: "p1", pad: "x".repeat(200) })) }));
  },
  "stray-acks"(socket) {
    seat(socket);
    converse(socket, ({ id }) => socket.write(Buffer.concat([message({ re: id + 5000, ok: true }), message({ re: id, ok: true })])));
  },
  // It lets any handshake pass, gets its pongs wrong, and drops the socket at a close frame.
  lax: (socket) => socket.on("data", (bytes) => (bytes[0] === 0x88 ? socket.destroy() : socket.write(frame("foulplay", 0x8a)))),
"nasty-text"(socket) {
    seat(socket);
    socket.write(frame(Buffer.concat([Buffer.of(0xff, 0xc0), Buffer.from(NASTY)])));
    converse(socket, ({ id }) => socket.write(Buffer.concat([message({ re: id + 5000, ok: false, error: NASTY }), message({ re: id, ok: true })])));
  },
};

const way = process.argv[2];
const server = net.createServer((socket) => {
  socket.on("error", () => {});
  socket.once("data", (request) => {
    const key = /^sec-websocket-key: (\S+)/im.exec(request)?.[1];
    if (way === "silent-at-once" || (key && way === "silent-at-upgrade")) return;
    if (!key) return socket.end(`HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n${JSON.stringify({ token: TOKEN })}`);
    const accept = crypto.createHash("sha1").update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest("base64");
    const response = `HTTP/1.1 101 Switching\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`;
    if (way === "silent-mid-response") return socket.write(response.slice(0, 40));
    if (way === "a-byte-a-second") return [...response].forEach((letter, index) => setTimeout(() => socket.write(letter), 1000 * index));
    socket.write(response);
    ON_OPEN[way](socket);
  });
});
server.listen(0, "127.0.0.1", () => announce(server));
