// Pottery, on Colyseus 0.14 or later: the server sends nothing but its schema state, and each pot's glaze is a secret.
"use strict";
const crypto = require("node:crypto");
const http = require("node:http");
const { Room, Server } = require("@colyseus/core");
const { WebSocketTransport } = require("@colyseus/ws-transport");
const { announce, flawed, lookUp, within } = require("./rules.js");

// The framework's copy of the package: where Node loads the framework as an ES module, `require` gives another.
const commonJs = require.resolve("@colyseus/schema");
const asModule = require.resolve("@colyseus/core").endsWith(".mjs");
const { MapSchema, Schema, StateView, filter, type, view } =
  require(asModule ? commonJs.replace(/cjs$/, "mjs") : commonJs);

const PRICE = 15;

// The decorators, called by hand, are the one way to declare fields that every version has.
function declare(fields) {
  class Declared extends Schema {}
  for (const [name, kind] of Object.entries(fields)) type(kind)(Declared.prototype, name);
  return Declared;
}
const Potter = declare({ coins: "int32" });
const Pot = declare({ potter: "string", shelf: "number", glaze: "string" });
const Workshop = declare({ potters: { map: Potter }, pots: { map: Pot } });

// Views replaced filters in 0.16.
const viewed = StateView && !flawed("shows-every-glaze");
if (viewed) view()(Pot.prototype, "glaze");
if (!StateView && !flawed("shows-every-glaze")) {
  filter(function (client) {
    return this.potter === client.sessionId;
  })(Pot.prototype, "glaze");
}

const MESSAGES = {
  shelve(room, client, { pot, shelf }) {
    const moved = typeof pot === "string" && room.state.pots.get(pot);
    if (!moved || (moved.potter !== client.sessionId && !flawed("shelves-any-pot"))) return;
    if (within(shelf, 0, flawed("shelf-off-by-one") ? 10 : 9)) moved.shelf = shelf;
  },
  fire(room, client, { count }) {
    const potter = room.state.potters.get(client.sessionId);
    if (!within(count, 1, 4) || (potter.coins < PRICE * count && !flawed("fires-on-credit"))) return;
    potter.coins -= PRICE * count;
    room.addPots(client, count);
  },
};

class Pottery extends Room {
  onCreate() {
    this.setState(new Workshop().assign({ potters: new MapSchema(), pots: new MapSchema() }));
    // So that only the types registered here have handlers, on every version.
    if (this.onMessageHandlers) Object.setPrototypeOf(this.onMessageHandlers, null);
    this.onMessage("*", (client, name, payload) => lookUp(MESSAGES, name)?.(this, client, payload ?? {}));
  }

  onJoin(client) {
    if (viewed) client.view = new StateView();
    this.state.potters.set(client.sessionId, new Potter().assign({ coins: 50 }));
    this.addPots(client, 3);
  }

  addPots(client, count) {
    while (count-- > 0) {
      const pot = new Pot().assign({ potter: client.sessionId, shelf: 0, glaze: crypto.randomUUID() });
      this.state.pots.set(`pot${this.state.pots.size}`, pot);
      client.view?.add(pot);
    }
  }
}

const server = http.createServer();
const game = new Server({ transport: new WebSocketTransport({ server, maxPayload: 4096 }), greet: false });
game.define("pottery", Pottery);
game.listen(0, "127.0.0.1").then(() => announce(server));
