// Pasture, on Colyseus: no acknowledgements, state only when asked for, and wool that grows by itself.
"use strict";
const http = require("node:http");
const { announce, flawed, lookUp, within } = require("./rules.js");

async function main() {
  const { Room, Server } = await import("@colyseus/core");
  const { WebSocketTransport } = await import("@colyseus/ws-transport");

  const MESSAGES = {
    drive(room, herder, { sheep, field }) {
      const flock = Array.isArray(sheep) && within(sheep.length, 1, 5) ? sheep.map((id) => lookUp(room.sheep, id)) : [undefined];
      const owned = (each, index) => each && (each.herder === herder.name || (index > 0 && flawed("checks-first-sheep")));
      if (!flock.every(owned) || !within(field, 0, flawed("field-off-by-one") ? 10 : 9)) return;
      for (const each of flock) each.field = field;
    },
    buy(room, herder, { count }) {
      if (!within(count, 1, 4) || (herder.silver < 15 * count && !flawed("buys-on-credit"))) return;
      herder.silver -= 15 * count;
      room.addSheep(herder, count);
    },
  };

  class Pasture extends Room {
    autoDispose = false;
    herders = new Map();
    sheep = {};

    onCreate() {
      this.setPatchRate(null);
      const opened = Date.now();
      this.onMessage("look", (client) => {
        const wool = Math.floor((Date.now() - opened) / 200);
        const sheep = Object.entries(this.sheep).map(([id, each]) => ({ id, ...each, wool }));
        client.send("pasture", { silver: client.userData.silver, sheep });
      });
      this.onMessage("*", (client, type, payload) => {
        const named = flawed("trusts-herder-field") && [...this.herders.values()].find((each) => each.name === payload?.playerId);
        lookUp(MESSAGES, type)?.(this, named || client.userData, payload ?? {});
      });
    }

    onJoin(client, { badge }) {
      if (!this.herders.has(badge)) {
        this.herders.set(badge, { name: `herder${this.herders.size + 1}`, silver: 50 });
        this.addSheep(this.herders.get(badge), 3);
      }
      client.userData = this.herders.get(badge);
      client.send("welcome", { you: client.userData.name });
    }

    addSheep(herder, count) {
      while (count-- > 0) this.sheep[`sheep${Object.keys(this.sheep).length}`] = { herder: herder.name, field: 0 };
    }
  }

  const server = http.createServer();
  const game = new Server({ transport: new WebSocketTransport({ server }), greet: false });
  game.define("pasture", Pasture);
  await game.listen(0, "127.0.0.1");
  announce(server);
}
main();
