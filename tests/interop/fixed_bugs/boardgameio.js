// Barrows, on boardgame.io: two players push their barrows in turn, and may take a push back.
"use strict";
const { announce, release, within } = require("./common.js");

const { Server } = require(`boardgameio-${release}/dist/server.js`);
const core = require(`boardgameio-${release}/dist/core.js`);

const SEATS = ["0", "1"];

const rules = {
  name: "barrows",
  setup: () => ({ barrows: SEATS.map((owner) => ({ id: `barrow${owner}`, owner, at: 0 })) }),
  moves: {
    push(G, ctx, id, to) {
      const barrow = G.barrows.find((each) => each.id === id);
      if (barrow?.owner !== ctx.currentPlayer || !within(to, 1, 20)) return core.INVALID_MOVE;
      barrow.at = to;
    },
  },
};

/** The library's storage, which it would otherwise choose by the environment. */
class Store extends Map {
  connect() {}

  /** @type {(key: string, value: any) => this} */
  set(key, value) {
    if (value.players) Object.setPrototypeOf(value.players, null);
    return super.set(key, value);
  }
}
const db = new Store();

/** @type {Set<string>} The matches that somebody has synced with. */
const opened = new Set();

/**
 * Whether this game has a use for the event. Who may send it is for the library to decide.
 * @param {any[]} packet
 * @returns {boolean}
 */
function wellFormed([event, ...args]) {
  if (event === "sync") return db.get(args[0])?.ctx !== undefined && (args[1] === null || SEATS.includes(args[1]));
  const [action, stateId, match, seat] = args;
  if (event !== "update" || !Number.isInteger(stateId) || !opened.has(match) || !SEATS.includes(seat)) return false;
  if (action?.type === "UNDO") return db.get(match)._undo.length > 1;
  const payload = action?.payload;
  if (payload?.playerID !== seat || !Array.isArray(payload.args)) return false;
  if (action.type === "MAKE_MOVE") return payload.type === "push" && payload.args.length === 2;
  return action.type === "GAME_EVENT" && payload.type === "endTurn" && payload.args.length === 0;
}

/** @type {(socket: any, next: () => void) => void} */
function screen(socket, next) {
  // One event at a time.
  socket.use((packet, pass) =>
    setImmediate(() => {
      if (socket.nsp.name === "/" || !wellFormed(packet)) return;
      if (packet[0] === "sync") opened.add(packet[1]);
      pass();
    }),
  );
  // This game has no use for the log that follows the state.
  const emit = socket.emit;
  socket.emit = (...args) => emit.apply(socket, args.slice(0, 3));
  next();
}

async function main() {
  const { app, run } = Server({ games: [core.Game?.(rules) ?? rules], db });
  for (const name of ["/", rules.name]) {
    // The listener comes last, as koa-socket-2 removes earlier ones.
    app._io.of(name).use(screen).on("connection", (socket) => socket.on("error", () => {}));
  }
  app.use((ctx, next) => {
    // With its body unread, a new match has two seats.
    if (ctx.path === "/games/barrows/create") delete ctx.headers["content-type"];
    else if (!/^\/games\/barrows\/[\w-]+\/join$/.test(ctx.path)) return;
    return next();
  });
  // Its own `listen` would bind every interface.
  await new Promise((resolve) => app.server.listen(0, "127.0.0.1", resolve));
  app.listen = () => app.server;
  await run(0);
  announce(app.server);
}
main();
