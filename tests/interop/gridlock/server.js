// @ts-check
'use strict';
const { randomInt } = require('node:crypto');
const { WebSocketServer, WebSocket } = require('ws');

/** @typedef {{ws: WebSocket, name: string, room: Room | null}} Client */
/** @typedef {{winner: number | null, reason: string}} Result */
/**
 * @typedef {object} Room
 * @property {string} code
 * @property {'waiting' | 'playing' | 'over'} phase
 * @property {(Client | null)[]} seats
 * @property {Set<Client>} spectators
 * @property {(number | null)[]} board
 * @property {number | null} turn
 * @property {number} moves
 * @property {Result | null} result
 * @property {number[]} rematch
 */
/** @typedef {Record<string, unknown>} Message */

const SIZE = 4;
const MAX_MOVES = 40;
const MAX_SPECTATORS = 8;
const MAX_ROOMS = 1000;
const LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXYZ';
/** @type {Map<string, Room>} */
const rooms = new Map();

/** @type {(v: unknown) => v is number} */
const isCell = (v) => typeof v === 'number' && Number.isInteger(v) && v >= 0 && v < SIZE * SIZE;
/** @type {(v: unknown, max: number) => v is string} */
const isText = (v, max) => typeof v === 'string' && v.length <= max && v.trim() !== '' && !/\p{Cc}/u.test(v);
/** @type {() => (number | null)[]} */
const emptyBoard = () => Array(SIZE * SIZE).fill(null);
/** @type {(a: number, b: number) => boolean} */
const adjacent = (a, b) =>
  Math.abs((a % SIZE) - (b % SIZE)) + Math.abs(Math.floor(a / SIZE) - Math.floor(b / SIZE)) === 1;

/** @param {Client} client @param {Message} msg */
function send(client, msg) {
  if (client.ws.readyState !== WebSocket.OPEN) return;
  // A client that never reads would otherwise eat our memory.
  if (client.ws.bufferedAmount > 1 << 20) return client.ws.terminate();
  client.ws.send(JSON.stringify(msg));
}

/** @param {Client} client @param {string} message */
function fail(client, message) {
  send(client, { type: 'error', message });
}

/** @param {Room} room @param {Message} msg */
function broadcast(room, msg) {
  for (const c of [...room.seats, ...Array.from(room.spectators)]) if (c) send(c, msg);
}

/** @param {Room['board']} board @param {number} seat */
function hasLine(board, seat) {
  /** @type {(x: number, y: number) => boolean} */
  const mine = (x, y) => x >= 0 && x < SIZE && y >= 0 && y < SIZE && board[y * SIZE + x] === seat;
  return board.some((_, i) => [[1, 0], [0, 1], [1, 1], [-1, 1]].some(([dx, dy]) =>
    [0, 1, 2].every((n) => mine((i % SIZE) + n * dx, Math.floor(i / SIZE) + n * dy))));
}

/** @param {Room} room */
function start(room) {
  Object.assign(room, { phase: 'playing', board: emptyBoard(), moves: 0, result: null, rematch: [] });
  room.turn = randomInt(2);
  broadcast(room, { type: 'started', first: room.turn });
}

/** @param {Room} room @param {number | null} winner @param {string} reason */
function finish(room, winner, reason) {
  room.phase = 'over';
  room.turn = null;
  room.result = { winner, reason };
  broadcast(room, { type: 'over', winner, reason });
}

/** @param {Room} room @param {number} seat */
function endTurn(room, seat) {
  room.moves++;
  if (hasLine(room.board, seat)) return finish(room, seat, 'line');
  if (!room.board.includes(null) || room.moves >= MAX_MOVES) return finish(room, null, 'gridlock');
  room.turn = 1 - seat;
  broadcast(room, { type: 'turn', seat: room.turn });
}

/** @param {Client} client @param {Room} room @param {string} name @param {number | null} seat */
function enter(client, room, name, seat) {
  broadcast(room, { type: 'entered', name, seat });
  client.name = name;
  client.room = room;
  if (seat === null) room.spectators.add(client);
  else room.seats[seat] = client;
  const { code, phase, board, turn, result, rematch } = room;
  const players = room.seats.map((c) => c && c.name);
  const spectators = Array.from(room.spectators).map((c) => c.name);
  send(client, { type: 'joined', code, seat, phase, players, spectators, board, turn, result, rematch });
}

/** @param {Client} client */
function leave(client) {
  const room = client.room;
  if (!room) return;
  const seat = room.seats.indexOf(client);
  broadcast(room, { type: 'left', name: client.name, seat: seat < 0 ? null : seat });
  client.room = null;
  room.spectators.delete(client);
  if (seat >= 0) {
    room.seats[seat] = null;
    room.rematch = [];
    if (room.phase === 'playing') finish(room, 1 - seat, 'forfeit');
  }
  if (!room.seats.some(Boolean) && room.spectators.size === 0) rooms.delete(room.code);
}

/** @param {Client} client @param {Message} msg */
function onLobby(client, { type, name, code }) {
  if (client.room) return fail(client, 'already in a room');
  if (!isText(name, 16)) return fail(client, 'bad name');
  if (type === 'create') {
    if (rooms.size >= MAX_ROOMS) return fail(client, 'server is full');
    let fresh;
    do fresh = Array.from({ length: 5 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
    while (rooms.has(fresh));
    /** @type {Room} */
    const room = {
      code: fresh, phase: 'waiting', seats: [null, null], spectators: new Set(),
      board: emptyBoard(), turn: null, moves: 0, result: null, rematch: [],
    };
    rooms.set(fresh, room);
    return enter(client, room, name, 0);
  }
  const room = typeof code === 'string' ? rooms.get(code) : undefined;
  if (!room) return fail(client, 'no such room');
  if ([...room.seats, ...Array.from(room.spectators)].some((c) => c?.name === name)) return fail(client, 'name taken');
  if (type === 'watch') {
    if (room.spectators.size >= MAX_SPECTATORS) return fail(client, 'too many spectators');
    return enter(client, room, name, null);
  }
  const seat = room.seats.indexOf(null);
  if (seat < 0) return fail(client, 'room is full');
  enter(client, room, name, seat);
  if (room.seats.every(Boolean)) start(room);
}

/** @param {Client} client @param {Message} msg */
function onMessage(client, msg) {
  if (msg.type === 'create' || msg.type === 'join' || msg.type === 'watch') return onLobby(client, msg);
  const room = client.room;
  if (!room) return;
  const seat = room.seats.indexOf(client);
  switch (msg.type) {
    case 'place': {
      if (seat < 0 || room.phase !== 'playing') return;
      if (room.turn !== seat) return fail(client, 'not your turn');
      const { cell } = msg;
      if (!isCell(cell)) return fail(client, 'bad cell');
      if (typeof room.board[cell] === 'number') return fail(client, 'cell taken');
      room.board[cell] = seat;
      broadcast(room, { type: 'placed', seat, cell });
      return endTurn(room, seat);
    }
    case 'slide': {
      if (seat < 0 || room.phase !== 'playing') return;
      if (room.turn !== seat) return fail(client, 'not your turn');
      const { from, to } = msg;
      if (!isCell(from) || !isCell(to)) return fail(client, 'bad cell');
      if (room.board[from] !== seat || room.board[to] !== null || !adjacent(from, to)) {
        return fail(client, 'bad slide');
      }
      room.board[from] = null;
      room.board[to] = seat;
      broadcast(room, { type: 'slid', seat, from, to });
      return endTurn(room, seat);
    }
    case 'resign':
      if (seat >= 0 && room.phase === 'playing') finish(room, seat === 0 ? 1 : 0, 'resign');
      return;
    case 'rematch':
      if (seat < 0 || room.phase !== 'over' || !room.seats.every(Boolean)) return;
      if (room.rematch.includes(seat)) return;
      room.rematch.push(seat);
      broadcast(room, { type: 'rematch', seat });
      if (room.rematch.length === 2) start(room);
      return;
    case 'chat':
      if (isText(msg.text, 200)) broadcast(room, { type: 'chat', name: client.name, text: msg.text });
      return;
    case 'leave':
      return leave(client);
  }
}

const portAt = process.argv.indexOf('--port');
const port = portAt < 0 ? 8080 : Number(process.argv[portAt + 1]);
const wss = new WebSocketServer({ host: '127.0.0.1', port, maxPayload: 2048 }, () => {
  const address = /** @type {import('node:net').AddressInfo} */ (wss.address());
  console.log(`listening on http://127.0.0.1:${address.port}`);
});

wss.on('connection', (ws) => {
  /** @type {Client} */
  const client = { ws, name: '', room: null };
  // ws closes the socket itself; an unheard error would end the process.
  ws.on('error', () => {});
  ws.on('close', () => leave(client));
  ws.on('message', (data, isBinary) => {
    let msg;
    try {
      msg = isBinary ? null : JSON.parse(data.toString());
    } catch {
      msg = null;
    }
    if (!msg || typeof msg.type !== 'string') return fail(client, 'bad message');
    onMessage(client, msg);
  });
});
