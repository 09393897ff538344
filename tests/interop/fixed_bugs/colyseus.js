// Darts, on Colyseus: four to a room, with an account that takes a while to load and to save.
"use strict";
const http = require("node:http");
const { createRequire } = require("node:module");
const { setTimeout: sleep } = require("node:timers/promises");
const { announce, release, within } = require("./common.js");

// Each copy of the transport has its own release of the core.
const { WebSocketTransport } = require(`colyseus-${release}`);
const { Protocol, Room, Server } = createRequire(require.resolve(`colyseus-${release}`))("@colyseus/core");

const STORAGE_MS = 100;

/** How each message that the room takes begins. */
const OPENINGS = [
  [Protocol.JOIN_ROOM],
  [Protocol.LEAVE_ROOM],
  ...["look", "aim"].map((type) => [Protocol.ROOM_DATA, 0xa0 + type.length, ...Buffer.from(type)]),
].map((bytes) => Buffer.from(bytes));

/** @typedef {import("@colyseus/core").Client} Client */

class Darts extends Room {
  maxClients = 4;
  /** @type {Map<string, {aim: number}>} */
  players = new Map();
  /** @type {Set<string>} The sessions whose accounts are loading. */
  arriving = new Set();

  onCreate() {
    this.onMessage("look", (client) => client.send("board", { players: Object.fromEntries(this.players) }));
    this.onMessage("aim", (client, payload) => {
      if (within(payload?.at, 1, 20)) this.players.get(client.sessionId).aim = payload.at;
    });
  }

  /** @param {Client} client */
  async onAuth({ sessionId }) {
    this.arriving.add(sessionId);
    await sleep(STORAGE_MS);
    this.arriving.delete(sessionId);
    return true;
  }

  /** @param {Client} client */
  onJoin(client) {
    this.players.set(client.sessionId, { aim: 0 });
  }

  /** @param {Client} client */
  async onLeave(client) {
    this.players.delete(client.sessionId);
    await sleep(STORAGE_MS);
  }

  /**
   * A reservation opens one connection. The library also takes `constructor` for one.
   * @param {string} sessionId
   */
  hasReservedSeat(sessionId) {
    return Object.hasOwn(this.reservedSeats, sessionId) && !this.arriving.has(sessionId);
  }

  /**
   * The library trusts a message's type, and the length that it declares.
   * @param {Client} client
   * @param {Buffer | string} bytes
   */
  _onMessage(client, bytes) {
    const known = Buffer.isBuffer(bytes) && OPENINGS.some((opening) => opening.equals(bytes.subarray(0, opening.length)));
    if (known) super._onMessage(client, bytes);
  }
}

async function main() {
  const server = http.createServer((request, response) => response.writeHead(404).end());
  const game = new Server({ transport: new WebSocketTransport({ server, maxPayload: 4096 }), greet: false });
  game.define("darts", Darts);
  await game.listen(0, "127.0.0.1");
  announce(server);
}
main();
