// Meadow: one world for all, with wasps, villagers and purses. Messages are positional arrays, sent in a batch a tick.
"use strict";
const { flawed, within } = require("../peers/rules.js");
const { host, onMessage } = require("./host.js");

const [HELLO, INPUT, TAKE, GIVE, SAY, PING] = [0, 1, 2, 3, 4, 5];
const [WELCOME, PLAYER, WASP, PURSE, MOVED, GONE, COINS, HEALTH, SAID, PONG] = [10, 11, 12, 13, 14, 15, 16, 17, 18, 19];
// A review waits a tick at each checkpoint, one probe at a time, so the tick is short.
const [TICK_MS, SIZE, SPEED, REACH, STING_REACH, PURSE_COINS, REGROW_MS] = [8, 400, 4, 250, 30, 5, 60000];
const GOSSIP = ["Fine weather", "Mind the wasps", "Has anybody seen my purse?"];

const things = new Map();
const players = new Set();
let lastId = 0;
let ticks = 0;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const around = (spread) => Math.round(SIZE / 2 + (Math.random() - 0.5) * spread);
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const describe = ({ kind, id, x, y }) => [kind, id, x, y];

function broadcast(message) {
  for (const player of players) player.outbox.push(message);
}

function spawn(kind, spread, more) {
  const thing = { kind, id: ++lastId, x: around(spread), y: around(spread), ...more };
  things.set(thing.id, thing);
  broadcast(describe(thing));
  return thing;
}

function remove({ id }) {
  if (things.delete(id)) broadcast([GONE, id]);
}

function walk(thing, [dx, dy]) {
  thing.x = clamp(Math.round(thing.x + dx * SPEED), 0, SIZE);
  thing.y = clamp(Math.round(thing.y + dy * SPEED), 0, SIZE);
  broadcast([MOVED, thing.id, thing.x, thing.y]);
}

function pay(player, coins) {
  player.coins += coins;
  player.outbox.push([COINS, player.coins]);
}

// What breaks the rules is ignored.
const HANDLERS = new Map([
  [INPUT, (player, dx, dy) => {
    // A position that is missing from the array is undefined, and clamping that gives NaN.
    if (!(Number.isFinite(dx) && Number.isFinite(dy)) && !flawed("clamps-anything")) return;
    player.input = [clamp(dx, -1, 1), clamp(dy, -1, 1)];
  }],
  [TAKE, (player, id) => {
    const purse = things.get(id);
    if (purse?.kind !== PURSE || distance(player, purse) > REACH) return;
    if (purse.taken && !flawed("purse-twice")) return;
    purse.taken = true;
    pay(player, PURSE_COINS);
  }],
  [GIVE, (player, id, coins) => {
    const friend = things.get(id);
    if (!players.has(friend) || friend === player) return;
    if (!within(coins, flawed("negative-gift") ? -Infinity : 1, 50) || coins > player.coins) return;
    pay(player, -coins);
    pay(friend, coins);
  }],
  [SAY, (player, speaker, text) => {
    if (speaker !== player.id && !(flawed("trusts-speaker") && things.has(speaker))) return;
    if (typeof text === "string" && within(text.length, 1, 60)) broadcast([SAID, speaker, text]);
  }],
  [PING, (player, number) => Number.isInteger(number) && player.outbox.push([PONG, number])],
]);

function live(thing) {
  if (thing.taken) {
    remove(thing);
    setTimeout(spawn, REGROW_MS, PURSE, 200);
  }
  if (thing.wanders && Math.random() < 0.2) thing.input = [Math.random() * 2 - 1, Math.random() * 2 - 1];
  if (thing.gossips && Math.random() < 0.02) broadcast([SAID, thing.id, GOSSIP[ticks % GOSSIP.length]]);
  if (thing.input) walk(thing, thing.input);
  thing.input = null;
}

function stingOrHeal(player) {
  const stung = [...things.values()].some((thing) => thing.kind === WASP && distance(thing, player) < STING_REACH);
  const health = clamp(player.health + (stung ? -3 : 1), 1, 100);
  if (health !== player.health) player.outbox.push([HEALTH, (player.health = health)]);
}

function tick() {
  things.forEach(live);
  if (++ticks % 20 === 0) players.forEach(stingOrHeal);
  for (const { socket, outbox } of players) {
    if (outbox.length > 0) socket.send(JSON.stringify(outbox.length > 1 ? outbox : outbox[0]));
    outbox.length = 0;
  }
}

function arrive(socket) {
  const player = spawn(PLAYER, 60, { socket, coins: 30, health: 100 });
  player.outbox = [[WELCOME, player.id, player.coins, player.health], ...[...things.values()].map(describe)];
  players.add(player);
  socket.on("close", () => {
    players.delete(player);
    remove(player);
  });
  return player;
}

host((socket) => {
  let player;
  onMessage(socket, (frame, binary) => {
    if (binary) return socket.close(1003);
    let message;
    try {
      message = JSON.parse(frame);
    } catch {
      return socket.close(1007);
    }
    if (!Array.isArray(message) && !flawed("assumes-an-array")) return socket.close(1007);
    const [opcode, ...fields] = message;
    if (player) HANDLERS.get(opcode)?.(player, ...fields);
    else if (opcode === HELLO) player = arrive(socket);
  });
});

for (let count = 0; count < 24; count++) spawn(PURSE, 200);
for (let count = 0; count < 6; count++) spawn(WASP, 150, { wanders: true });
for (let count = 0; count < 3; count++) spawn(PLAYER, 150, { wanders: true, gossips: true });
setInterval(tick, TICK_MS);
