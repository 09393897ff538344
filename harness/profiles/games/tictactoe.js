// Adds tic-tac-toe's result and its one condition to the Colyseus hooks.
// TICTACTOE_SERVER names the game's `server` folder.
"use strict";
const { serve } = require("foulplay-adapter");
const colyseus = require("foulplay-adapter/colyseus");

serve({
  ...colyseus,
  start: (options) => colyseus.start({ game: process.env.TICTACTOE_SERVER ?? options.game }),
  // A game ends with `winner` or with `draw`, and a phase has one pattern.
  decode: (frame, connection) =>
    colyseus.decode(frame, connection).map((/** @type {any} */ message) => {
      const { state } = message;
      return state ? { state: { ...state, result: state.draw ? "draw" : state.winner } } : message;
    }),
  named: { isEmpty: ({ x, y }, view) => !view.board[x + 3 * y] },
});
