// Allotment, on a binary format of its own, big-endian. The state is only ever sent as differences.
//
// From a client: u8 opcode, u16 seq, and then      From the server, any number of these to a frame:
//   1 ping                                           0x81 welcome  u8 seat
//   2 claim  u8 x, u8 y                              0x82 receipt  u16 seq, u8 result
//   3 sow    u8 plot, u8 seeds                       0x83 coins    i16 change
//                                                    0x84 plot     u8 plot, u16 to XOR into its cell
// A plot's number is y * 8 + x. Its cell has the owner's seat in the top 4 bits, and its seeds in the other 12.
"use strict";
const { flawed } = require("../peers/rules.js");
const { enter, host, onMessage } = require("./host.js");

const [PING, CLAIM, SOW] = [1, 2, 3];
const [WELCOME, RECEIPT, COINS, PLOT] = [0x81, 0x82, 0x83, 0x84];
const [DONE, INVALID, NOT_YOURS, TOO_POOR, OUT_OF_REACH] = [0, 1, 2, 3, 4];
const [SIDE, SEED_PRICE, MOST_SEEDS] = [8, 3, 50];
const HOMES = [9, 54, 14, 49];

const ownerOf = (cell) => cell >> 12;
const u16 = (value) => [(value >> 8) & 0xff, value & 0xff];

function plotsOf(field, seat) {
  return [...field.cells.keys()].filter((plot) => ownerOf(field.cells[plot]) === seat);
}

function charge(field, seat, price) {
  // The balance is unsigned, so a test after the subtraction never sees it below zero.
  if (!flawed("coins-wrap") && field.coins[seat] < price) return false;
  field.coins[seat] -= price;
  return field.coins[seat] >= 0;
}

function claim(field, seat, frame) {
  const [x, y] = [frame.readUInt8(3), frame.readUInt8(4)];
  if (x >= SIDE || y >= SIDE) return INVALID;
  const own = plotsOf(field, seat);
  const borders = own.some((plot) => Math.abs((plot % SIDE) - x) + Math.abs(Math.floor(plot / SIDE) - y) === 1);
  if (field.cells[y * SIDE + x] !== 0 || !(borders || flawed("claims-anywhere"))) return OUT_OF_REACH;
  // Land gets dearer with each plot that one has.
  if (!charge(field, seat, 10 * (flawed("flat-price") ? 1 : own.length))) return TOO_POOR;
  field.cells[y * SIDE + x] = seat << 12;
  return DONE;
}

function sow(field, seat, frame) {
  const plot = frame.readUInt8(3);
  // Read as signed, 200 seeds are -56: under the limit, and at a price below zero.
  const seeds = flawed("signed-seeds") ? frame.readInt8(4) : frame.readUInt8(4);
  if (plot >= SIDE * SIDE || seeds === 0 || seeds > MOST_SEEDS) return INVALID;
  if (ownerOf(field.cells[plot]) !== seat) return NOT_YOURS;
  if (!charge(field, seat, seeds * SEED_PRICE)) return TOO_POOR;
  field.cells[plot] = (seat << 12) | (seeds & 0xfff);
  return DONE;
}

const COMMANDS = new Map([
  [PING, { length: 3, run: () => DONE }],
  [CLAIM, { length: 5, run: claim }],
  [SOW, { length: 5, run: sow }],
]);

// The records that bring a gardener's client from what it was last told to the present.
function differences(field, gardener) {
  const bytes = [];
  const coins = field.coins[gardener.seat];
  if (coins !== gardener.toldCoins) bytes.push(COINS, ...u16(coins - gardener.toldCoins));
  field.cells.forEach((cell, plot) => {
    if (cell !== gardener.toldCells[plot]) bytes.push(PLOT, plot, ...u16(cell ^ gardener.toldCells[plot]));
  });
  gardener.toldCoins = coins;
  gardener.toldCells.set(field.cells);
  return bytes;
}

function publish(field, sender, receipt = []) {
  for (const gardener of field.gardeners) {
    const bytes = [...differences(field, gardener), ...(gardener === sender ? receipt : [])];
    if (bytes.length > 0) gardener.socket.send(Buffer.from(bytes));
  }
}

function obey(field, gardener, frame) {
  const command = COMMANDS.get(frame[0]);
  if (!command || (frame.length !== command.length && !flawed("trusts-length"))) return gardener.socket.close(1007);
  const result = command.run(field, gardener.seat, frame);
  publish(field, gardener, [RECEIPT, ...u16(frame.readUInt16BE(1)), result]);
}

host((socket, request) => {
  const field = enter(request.url, socket, () => ({
    gardeners: [],
    cells: new Uint16Array(SIDE * SIDE),
    coins: new Uint16Array(HOMES.length + 1),
  }));
  const home = HOMES.find((plot) => field.cells[plot] === 0);
  if (home === undefined) return socket.close(1013);
  const seat = field.gardeners.length + 1;
  const gardener = { seat, socket, toldCoins: 0, toldCells: new Uint16Array(SIDE * SIDE) };
  field.gardeners.push(gardener);
  field.cells[home] = seat << 12;
  field.coins[seat] = 120;
  onMessage(socket, (frame, binary) => (binary ? obey(field, gardener, frame) : socket.close(1003)));
  socket.send(Buffer.from([WELCOME, seat]));
  publish(field);
});
