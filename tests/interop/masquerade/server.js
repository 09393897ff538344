// @ts-check
/// <reference lib="es2022" />
'use strict';
const http = require('node:http');
const { randomBytes, randomInt } = require('node:crypto');
const { Server } = require('socket.io');

/** @typedef {import('socket.io').Socket} Socket */
/** @typedef {{role: string, count: number}} Card */
/**
 * @typedef {{id: string, name: string, token: string, socket: Socket, room: Room,
 *   role: string | null, target: Player | null, vote: string | null}} Player
 * @typedef {{code: string, password: string | null, created: number, players: Player[], deck: Card[],
 *   phase: 'lobby' | 'night' | 'day' | 'over', result: object | null}} Room
 * @typedef {Record<string, unknown>} Args
 * @typedef {{ok: boolean, [key: string]: unknown}} Reply
 */

const SEATS = 4;
const MAX_ROOMS = 1000;
const UNUSED_MS = 10 * 60 * 1000;
const ROLE_LIMITS = new Map([['phantom', 1], ['seer', 1], ['warden', 1], ['guest', 3]]);
/** @type {Map<string, Room>} */
const rooms = new Map();
/** @type {Map<string, Player>} */
const tokens = new Map();

/** @type {(error: string) => Reply} */
const no = (error) => ({ ok: false, error });
/** @type {(v: unknown) => v is Args} */
const isObject = (v) => typeof v === 'object' && v !== null && !Array.isArray(v) && !Buffer.isBuffer(v);
/** @type {(v: unknown, max: number) => v is string} */
const isText = (v, max) => typeof v === 'string' && v.length <= max && v.trim() !== '' && !/\p{Cc}/u.test(v);
/** @type {(p: Player) => boolean} */
const isHost = (p) => p.room.players[0] === p;
/** @type {(room: Room, id: unknown) => Player | undefined} */
const find = (room, id) => room.players.find((p) => p.id === id);
/** @type {(room: Room, event: string, data: object) => Reply} */
const announce = (room, event, data) => {
  for (const p of room.players) p.socket.emit(event, data);
  return { ok: true };
};
/** @type {(room: Room, phase: Room['phase']) => Reply} */
const setPhase = (room, phase) => {
  room.phase = phase;
  return announce(room, 'phase', { phase });
};

/** @param {Player} me */
function view(me) {
  const { code, phase, deck, result, players } = me.room;
  const seen = me.role === 'seer' ? me.target : null;
  return {
    code, phase, deck, result, hostId: players[0]?.id,
    players: players.map((p) => ({
      id: p.id, name: p.name, voted: p.vote !== null, role: phase === 'over' ? p.role : null,
    })),
    you: {
      id: me.id, role: me.role, target: me.target?.id ?? null, vote: me.vote,
      vision: seen && phase !== 'night' ? { id: seen.id, role: seen.role } : null,
    },
  };
}

/** @param {Player} player */
function remove(player) {
  const { room } = player;
  room.players = room.players.filter((p) => p !== player);
  player.socket.data.player = undefined;
  tokens.delete(player.token);
  if (room.players.length === 0) rooms.delete(room.code);
  if (room.phase === 'night' || room.phase === 'day') {
    room.result = { winner: null, unmasked: null, cursed: null, votes: [] };
    setPhase(room, 'over');
  }
  return announce(room, 'changed', { what: 'players' });
}

/** @param {Room} room */
function countVotes(room) {
  /** @type {(role: string) => Player | undefined} */
  const who = (role) => room.players.find((p) => p.role === role);
  const victim = who('phantom')?.target;
  const cursed = victim === who('warden')?.target ? null : victim;
  const tally = room.players.map((t) => room.players.filter((p) => p !== cursed && p.vote === t.id).length);
  const top = room.players.filter((_, i) => tally[i] === Math.max(...tally));
  const unmasked = top.length === 1 ? top[0] : null;
  room.result = {
    winner: unmasked?.role === 'phantom' ? 'guests' : 'phantom', unmasked: unmasked?.id ?? null,
    cursed: cursed?.id ?? null, votes: room.players.map((p) => ({ from: p.id, to: p.vote })),
  };
  setPhase(room, 'over');
}

/** @type {(role: string) => (me: Player, args: Args) => Reply} */
const nightAction = (role) => (me, { targetId }) => {
  const { room } = me;
  if (room.phase !== 'night') return no('wrong phase');
  if (me.role !== role) return no('wrong role');
  if (me.target) return no('already acted');
  const target = find(room, targetId);
  if (!target || target === me) return no('bad target');
  me.target = target;
  // No hint here: it would tell the others who is awake.
  if (room.players.every((p) => p.role === 'guest' || p.target)) setPhase(room, 'day');
  return { ok: true };
};

/** @type {Record<string, (me: Player, args: Args) => Reply>} */
const commands = {
  state: (me) => ({ ok: true, state: view(me) }),
  leave: (me) => remove(me),
  curse: nightAction('phantom'),
  peek: nightAction('seer'),
  protect: nightAction('warden'),
  configure(me, { deck }) {
    if (!isHost(me)) return no('host only');
    if (me.room.phase !== 'lobby') return no('wrong phase');
    if (!Array.isArray(deck) || deck.length > ROLE_LIMITS.size) return no('bad deck');
    /** @type {Card[]} */
    const cards = [];
    for (const entry of deck) {
      if (!isObject(entry)) return no('bad deck');
      const { role, count } = entry;
      if (typeof role !== 'string' || typeof count !== 'number' || !Number.isInteger(count)) return no('bad deck');
      if (count < 1 || count > (ROLE_LIMITS.get(role) ?? 0)) return no('bad deck');
      if (cards.some((c) => c.role === role)) return no('bad deck');
      cards.push({ role, count });
    }
    if (cards.reduce((n, c) => n + c.count, 0) !== SEATS) return no('bad deck');
    if (!cards.some((c) => c.role === 'phantom')) return no('bad deck');
    me.room.deck = cards;
    return announce(me.room, 'changed', { what: 'deck' });
  },
  kick(me, { playerId }) {
    if (!isHost(me)) return no('host only');
    if (me.room.phase !== 'lobby') return no('wrong phase');
    const target = find(me.room, playerId);
    if (!target || target === me) return no('bad target');
    target.socket.emit('kicked', {});
    return remove(target);
  },
  start(me) {
    const { room } = me;
    if (!isHost(me)) return no('host only');
    if (room.phase !== 'lobby') return no('wrong phase');
    if (room.players.length !== SEATS) return no('need four players');
    const pile = room.deck.flatMap((c) => Array(c.count).fill(c.role));
    for (const p of room.players) p.role = pile.splice(randomInt(pile.length), 1)[0];
    return setPhase(room, 'night');
  },
  vote(me, { targetId }) {
    const { room } = me;
    if (room.phase !== 'day') return no('wrong phase');
    if (me.vote !== null) return no('already voted');
    const target = find(room, targetId);
    if (!target || target === me) return no('bad target');
    me.vote = target.id;
    if (room.players.every((p) => p.vote !== null)) countVotes(room);
    return announce(room, 'changed', { what: 'votes' });
  },
  reset(me) {
    if (!isHost(me)) return no('host only');
    if (me.room.phase !== 'over') return no('wrong phase');
    for (const p of me.room.players) p.role = p.target = p.vote = null;
    me.room.result = null;
    return setPhase(me.room, 'lobby');
  },
};

/** @param {Socket} socket @param {Args} args @returns {Reply} */
function join(socket, { code, name, password }) {
  if (socket.data.player) return no('already in a room');
  if (!isText(name, 16)) return no('bad name');
  const room = typeof code === 'string' ? rooms.get(code) : undefined;
  if (!room) return no('no such room');
  if (room.password !== null && password !== room.password) return no('wrong password');
  if (room.phase !== 'lobby') return no('wrong phase');
  if (room.players.length >= SEATS) return no('room is full');
  if (room.players.some((p) => p.name === name)) return no('name taken');
  const id = randomBytes(6).toString('hex');
  const token = randomBytes(16).toString('hex');
  socket.data.player = { id, name, token, socket, room, role: null, target: null, vote: null };
  room.players.push(socket.data.player);
  tokens.set(token, socket.data.player);
  announce(room, 'changed', { what: 'players' });
  return { ok: true, playerId: id, token };
}

/** @param {string} text @returns {[number, Reply]} */
function createRoom(text) {
  let body;
  try {
    body = JSON.parse(text || '{}');
  } catch {
    return [400, no('bad request')];
  }
  if (!isObject(body)) return [400, no('bad request')];
  const { password = null } = body;
  if (password !== null && !isText(password, 32)) return [400, no('bad password')];
  // Nobody ever leaves a room that nobody joined, so those are swept here.
  rooms.forEach((r) => {
    if (!r.players.length && Date.now() - r.created > UNUSED_MS) rooms.delete(r.code);
  });
  if (rooms.size >= MAX_ROOMS) return [503, no('server is full')];
  let code;
  do code = randomBytes(3).toString('hex').toUpperCase();
  while (rooms.has(code));
  const deck = Array.from(ROLE_LIMITS.keys()).map((role) => ({ role, count: 1 }));
  rooms.set(code, { code, password, created: Date.now(), players: [], deck, phase: 'lobby', result: null });
  return [201, { ok: true, code }];
}

const server = http.createServer((req, res) => {
  /** @type {(status: number, body: Reply) => void} */
  const reply = (status, body) =>
    void res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  req.on('error', () => {});
  const route = `${req.method} ${req.url?.split('?')[0]}`;
  if (route === 'GET /state') {
    const me = tokens.get(/^Bearer (\w+)$/.exec(req.headers.authorization ?? '')?.[1] ?? '');
    return me ? reply(200, { ok: true, state: view(me) }) : reply(401, no('bad token'));
  }
  if (route !== 'POST /rooms') return reply(404, no('not found'));
  let body = Buffer.alloc(0);
  req.on('data', (chunk) => {
    if (body.length <= 1024) body = Buffer.concat([body, chunk]);
  });
  req.on('end', () => (body.length > 1024 ? reply(413, no('too large')) : reply(...createRoom(body.toString()))));
});

const io = new Server(server, { transports: ['websocket'], maxHttpBufferSize: 4096, serveClient: false });
io.on('connection', (socket) => {
  socket.on('error', () => {});
  socket.on('disconnect', () => socket.data.player && remove(socket.data.player));
  socket.onAny((event, ...rest) => {
    const ack = typeof rest.at(-1) === 'function' ? rest.pop() : () => {};
    const [args = {}] = rest;
    // Socket.IO delivers a tick late, by when the socket may be gone.
    if (!socket.connected) return;
    if (!isObject(args)) return ack(no('bad request'));
    if (event === 'join') return ack(join(socket, args));
    if (!Object.hasOwn(commands, event)) return ack(no('unknown command'));
    ack(socket.data.player ? commands[event](socket.data.player, args) : no('not in a room'));
  });
});

const portAt = process.argv.indexOf('--port');
server.listen(portAt < 0 ? 8080 : Number(process.argv[portAt + 1]), '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`listening on http://127.0.0.1:${address.port}`);
});
