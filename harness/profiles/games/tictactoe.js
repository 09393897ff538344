// Adds tic-tac-toe's one condition to the Colyseus hooks.
"use strict";
const { serve } = require("foulplay-adapter");
const colyseus = require("foulplay-adapter/colyseus");

serve({ ...colyseus, named: { isEmpty: ({ x, y }, view) => !view.board[x + 3 * y] } });
