// Quarry, on boardgame.io: strict turns, and a secret plan for each player.
"use strict";
const { INVALID_MOVE } = require("boardgame.io/dist/cjs/core.js");
const { Origins, Server } = require("boardgame.io/dist/cjs/server.js");
const { announce, flawed, lookUp, within } = require("./rules.js");

const quarry = {
  name: "quarry",
  setup: ({ ctx }) => ({
    players: Object.fromEntries(ctx.playOrder.map((id) => [id, { stone: 30, plan: `tower-${id}` }])),
    carts: ctx.playOrder.flatMap((owner) => ["a", "b"].map((side) => ({ id: owner + side, owner, at: 0 }))),
  }),
  playerView: ({ G, playerID }) =>
    flawed("plans-in-the-open") ? G : { ...G, players: { [playerID]: lookUp(G.players, playerID) } },
  moves: {
    push({ G, ctx }, id, to) {
      const cart = G.carts.find((each) => each.id === id);
      if (!cart || (cart.owner !== ctx.currentPlayer && !flawed("push-any-cart"))) return INVALID_MOVE;
      if (!within(flawed("takes-a-string") && typeof to === "string" ? Number(to) : to, 1, 20)) return INVALID_MOVE;
      cart.at = to;
    },
    build({ G, ctx }, count) {
      const player = G.players[ctx.currentPlayer];
      if (!within(count, 1, 3) || (player.stone < 10 * count && !flawed("builds-on-credit"))) return INVALID_MOVE;
      player.stone -= 10 * count;
      while (count-- > 0) G.carts.push({ id: `cart${G.carts.length}`, owner: ctx.currentPlayer, at: 0 });
    },
  },
  turn: flawed("anyone-moves") ? { activePlayers: { all: "any" }, stages: { any: {} } } : {},
};

async function main() {
  // Its own `listen` would bind every interface.
  const { appServer } = await Server({ games: [quarry], origins: Origins.LOCALHOST }).run({ port: { port: 0, host: "127.0.0.1" } });
  announce(appServer);
}
main();
