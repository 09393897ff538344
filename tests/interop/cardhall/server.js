'use strict';
// Cardhall: an authoritative server for a trick-taking game played for chips. See README.md.
const crypto = require('node:crypto');
const http = require('node:http');
const { WebSocketServer, WebSocket } = require('ws');

const START_CHIPS = 500, BONUS = 25, MAX_AMOUNT = 1000000, MAX_STAKE = 200;
const MAX_CARDS = 20, PACK_PRICE = 100, PACK_SIZE = 3, MAX_OFFER = 6;
const HAND_SIZE = 4, MAX_WATCHERS = 6, TALK_BURST = 5, MAX_BLOCKS = 50;
const TURN_MS = 3000, GRACE_MS = 2000, BONUS_MS = 5000, PACK_MS = 300, TALK_MS = 2000;
const RANKS = '23456789', SUITS = 'CDHS';
const KINDS = new Map([
  ['pebble', { price: 10, sells: 5, next: 'lantern' }],
  ['lantern', { price: 40, sells: 20, next: 'comet' }],
  ['comet', { price: 160, sells: 80, next: 'crown' }],
  ['crown', { price: null, sells: 250, next: null }],
]);

const users = new Map(), tables = new Map(), commands = new Map(); // by lower-case name, id and type
const serial = { card: 0, table: 0, swap: 0 };

// ---------------------------------------------------------------- helpers
class Refusal extends Error {}
function need(condition, code) {
  if (!condition) throw new Refusal(code);
}
function int(value, min, max) {
  need(Number.isInteger(value) && value >= min && value <= max, 'bad_request');
  return value;
}
function str(value, max) {
  need(typeof value === 'string' && value.trim() !== '' && value.length <= max, 'bad_request');
  return value;
}
function bool(value) {
  need(typeof value === 'boolean', 'bad_request');
  return value;
}
function findUser(name) {
  const user = users.get(str(name, 16).toLowerCase());
  need(user, 'no_such_player');
  return user;
}
function otherUser(user, name) {
  const other = findUser(name);
  need(other !== user, 'self_target');
  return other;
}
function write(ws, message) {
  if (!ws || ws.readyState !== WebSocket.OPEN) return;
  if (ws.bufferedAmount > 1 << 20) ws.terminate();
  else ws.send(JSON.stringify(message));
}
const tell = (user, type, body) => write(user.ws, { type, ...body });
const command = (type, handler) => commands.set(type, handler);
const names = (list) => list.map((user) => user.name);

// ---------------------------------------------------------------- accounts
const offerOf = (user) => (user.swap ? user.swap.sides.find((side) => side.user === user) : null);
const spendable = (user) => user.chips - (offerOf(user)?.chips ?? 0);
const freeSlots = (user) => MAX_CARDS - user.cards.length - user.incoming;
const wallet = (user) => ({ chips: user.chips, cards: user.cards });
const pushWallet = (user) => tell(user, 'wallet', wallet(user));

function mint(user, kind) {
  const card = { id: `c${++serial.card}`, kind };
  user.cards.push(card);
  return card;
}
function snapshot(user) {
  return {
    name: user.name, ...wallet(user), blocked: names([...user.blocked]),
    table: user.table && tableView(user.table), hand: liveHand(user)?.cards ?? null,
    swap: user.swap && swapView(user.swap),
  };
}
function attach(ws, user) {
  const old = user.ws;
  if (old) {
    old.user = null;
    old.close(4001, 'replaced');
  }
  clearTimeout(user.graceTimer);
  if (user.swap) endSwap(user.swap, 'disconnected');
  user.ws = ws;
  ws.user = user;
  if (user.table) pushTable(user.table);
}
function detach(ws) {
  const user = ws.user;
  if (!user || user.ws !== ws) return;
  user.ws = null;
  if (user.swap) endSwap(user.swap, 'disconnected');
  if (!user.table) return;
  user.table.ready.delete(user);
  pushTable(user.table);
  user.graceTimer = setTimeout(() => user.table && leaveTable(user, 'timeout'), GRACE_MS);
}
function register(ws, { name }) {
  need(typeof name === 'string' && /^[A-Za-z0-9_]{3,16}$/.test(name), 'bad_request');
  need(!users.has(name.toLowerCase()), 'name_taken');
  const user = {
    name, token: crypto.randomBytes(16).toString('hex'), ws: null, graceTimer: null,
    chips: START_CHIPS, cards: [], incoming: 0, bonusAt: -Infinity,
    table: null, swap: null, blocked: new Set(), talked: [],
  };
  for (let i = 0; i < 3; i++) mint(user, 'pebble');
  users.set(name.toLowerCase(), user);
  attach(ws, user);
  return { token: user.token, me: snapshot(user) };
}
function login(ws, { name, token }) {
  const user = users.get(str(name, 16).toLowerCase());
  need(str(token, 64) === user?.token, 'bad_login');
  attach(ws, user);
  return { me: snapshot(user) };
}
command('me', (user) => ({ me: snapshot(user) }));
command('profile', (user, msg) => {
  const who = findUser(msg.name);
  return { profile: { name: who.name, online: Boolean(who.ws), cards: who.cards } };
});
command('bonus', (user) => {
  need(performance.now() - user.bonusAt >= BONUS_MS, 'too_soon');
  user.bonusAt = performance.now();
  user.chips += BONUS;
  pushWallet(user);
});
command('gift', (user, msg) => {
  const amount = int(msg.chips, 1, MAX_AMOUNT);
  const to = otherUser(user, msg.to);
  need(!to.blocked.has(user), 'blocked');
  need(spendable(user) >= amount, 'not_enough_chips');
  user.chips -= amount;
  to.chips += amount;
  [user, to].forEach(pushWallet);
  tell(to, 'gifted', { from: user.name, chips: amount });
});

// ---------------------------------------------------------------- shop and collection
function ownCard(user, id) {
  str(id, 20);
  const card = user.cards.find((c) => c.id === id);
  need(card, 'no_such_card');
  return card;
}
function ownCards(user, ids, min, max) {
  need(Array.isArray(ids) && ids.length >= min && ids.length <= max, 'bad_request');
  need(new Set(ids).size === ids.length, 'bad_request');
  return ids.map((id) => ownCard(user, id));
}
const onOffer = (user, card) => Boolean(offerOf(user)?.cards.includes(card));
const removeCards = (user, cards) => { user.cards = user.cards.filter((card) => !cards.includes(card)); };
function rollKind() {
  const roll = crypto.randomInt(100);
  return roll < 70 ? 'pebble' : roll < 95 ? 'lantern' : 'comet';
}
command('shop.list', () => ({ packPrice: PACK_PRICE, kinds: [...KINDS].map(([kind, k]) => ({ kind, ...k })) }));
command('shop.buy', (user, msg) => {
  const count = int(msg.count ?? 1, 1, 10);
  const price = KINDS.get(str(msg.kind, 20))?.price;
  need(price, 'not_for_sale');
  need(spendable(user) >= price * count, 'not_enough_chips');
  need(freeSlots(user) >= count, 'collection_full');
  user.chips -= price * count;
  const cards = Array.from({ length: count }, () => mint(user, msg.kind));
  pushWallet(user);
  return { cards };
});
command('shop.sell', (user, msg) => {
  const card = ownCard(user, msg.card);
  need(!onOffer(user, card), 'card_locked');
  removeCards(user, [card]);
  user.chips += KINDS.get(card.kind).sells;
  pushWallet(user);
});
command('shop.pack', (user) => {
  need(spendable(user) >= PACK_PRICE, 'not_enough_chips');
  need(freeSlots(user) >= PACK_SIZE, 'collection_full');
  user.chips -= PACK_PRICE;
  user.incoming += PACK_SIZE;
  pushWallet(user);
  setTimeout(() => {
    user.incoming -= PACK_SIZE;
    const cards = Array.from({ length: PACK_SIZE }, () => mint(user, rollKind()));
    pushWallet(user);
    tell(user, 'pack.opened', { cards });
  }, PACK_MS);
});
command('forge', (user, msg) => {
  const parts = ownCards(user, msg.cards, 3, 3);
  need(!parts.some((card) => onOffer(user, card)), 'card_locked');
  const next = KINDS.get(parts[0].kind).next;
  need(next && parts.every((card) => card.kind === parts[0].kind), 'cannot_forge');
  removeCards(user, parts);
  const card = mint(user, next);
  pushWallet(user);
  return { card };
});

// ---------------------------------------------------------------- swaps
function swapView(swap) {
  const sides = swap.sides.map(({ user, chips, cards, confirmed }) => ({ name: user.name, chips, cards, confirmed }));
  return { id: swap.id, open: swap.open, revision: swap.revision, sides };
}
const pushSwap = (swap) => swap.sides.forEach((side) => tell(side.user, 'swap', { swap: swapView(swap) }));
function endSwap(swap, reason) {
  for (const side of swap.sides) {
    side.user.swap = null;
    tell(side.user, 'swap.ended', { swap: swap.id, reason });
  }
}
function mySwap(user, id) {
  need(str(id, 20) === user.swap?.id, 'no_such_swap');
  return user.swap;
}
function settleSwap(swap) {
  const [a, b] = swap.sides;
  const fits = (side, other) => freeSlots(side.user) + side.cards.length >= other.cards.length;
  if (!fits(a, b) || !fits(b, a)) return endSwap(swap, 'collection_full');
  for (const [from, to] of [[a, b], [b, a]]) {
    removeCards(from.user, from.cards);
    to.user.cards.push(...from.cards);
    from.user.chips -= from.chips;
    to.user.chips += from.chips;
  }
  [a.user, b.user].forEach(pushWallet);
  endSwap(swap, 'done');
}
command('swap.invite', (user, msg) => {
  const partner = otherUser(user, msg.to);
  need(!partner.blocked.has(user), 'blocked');
  need(partner.ws, 'offline');
  need(!user.swap && !partner.swap, 'busy');
  const sides = [user, partner].map((u) => ({ user: u, chips: 0, cards: [], confirmed: false }));
  const swap = { id: `s${++serial.swap}`, open: false, revision: 0, sides };
  user.swap = partner.swap = swap;
  pushSwap(swap);
  return { swap: swapView(swap) };
});
command('swap.accept', (user, msg) => {
  const swap = mySwap(user, msg.swap);
  need(!swap.open && swap.sides[1].user === user, 'wrong_phase');
  swap.open = true;
  pushSwap(swap);
});
command('swap.offer', (user, msg) => {
  const swap = mySwap(user, msg.swap);
  need(swap.open, 'wrong_phase');
  const chips = int(msg.chips ?? 0, 0, MAX_AMOUNT);
  const cards = ownCards(user, msg.cards ?? [], 0, MAX_OFFER);
  need(user.chips >= chips, 'not_enough_chips');
  Object.assign(offerOf(user), { chips, cards });
  swap.revision++;
  for (const side of swap.sides) side.confirmed = false;
  pushSwap(swap);
  return { revision: swap.revision };
});
command('swap.confirm', (user, msg) => {
  const swap = mySwap(user, msg.swap);
  need(swap.open, 'wrong_phase');
  need(int(msg.revision, 0, Number.MAX_SAFE_INTEGER) === swap.revision, 'stale_revision');
  offerOf(user).confirmed = true;
  pushSwap(swap);
  if (swap.sides.every((side) => side.confirmed)) settleSwap(swap);
});
command('swap.cancel', (user, msg) => endSwap(mySwap(user, msg.swap), 'cancelled'));

// ---------------------------------------------------------------- tables
function summary(table) {
  return {
    id: table.id, title: table.title, host: table.host.name, stake: table.stake, size: table.size,
    locked: table.code !== null, seated: table.seats.length, playing: Boolean(table.round),
  };
}
const watchers = (table) => table.members.filter((user) => !table.seats.includes(user));
function tableView(table) {
  return {
    ...summary(table), round: table.round && roundView(table.round),
    seats: table.seats.map((user) => ({ name: user.name, ready: table.ready.has(user), away: !user.ws })),
    watchers: names(watchers(table)), muted: names([...table.muted]),
  };
}
const announce = (table, type, body) => table.members.forEach((user) => tell(user, type, { table: table.id, ...body }));
const pushTable = (table) => announce(table, 'table', { view: tableView(table) });
function myTable(user) {
  need(user.table, 'not_at_table');
  return user.table;
}
function hostedTable(user) {
  const table = myTable(user);
  need(table.host === user, 'not_host');
  return table;
}
function memberOf(table, user, name) {
  const target = otherUser(user, name);
  need(target.table === table, 'not_a_member');
  return target;
}
function needSeat(table) {
  need(!table.round, 'round_running');
  need(table.seats.length < table.size, 'table_full');
}
function enterTable(user, table, seated) {
  user.table = table;
  table.members.push(user);
  if (seated) table.seats.push(user);
  pushTable(table);
  return { view: tableView(table) };
}
function leaveTable(user, reason) {
  const table = user.table, hand = liveHand(user);
  if (hand) fold(table, hand);
  user.table = null;
  table.members = table.members.filter((member) => member !== user);
  table.seats = table.seats.filter((member) => member !== user);
  table.ready.delete(user);
  tell(user, 'table.left', { table: table.id, reason });
  if (table.members.length === 0) return void tables.delete(table.id);
  if (table.host === user) table.host = table.members[0];
  pushTable(table);
}
command('table.list', (user, msg) => {
  const offset = int(msg.offset ?? 0, 0, MAX_AMOUNT);
  return { total: tables.size, tables: [...tables.values()].reverse().slice(offset, offset + 50).map(summary) };
});
command('table.create', (user, msg) => {
  const settings = {
    title: str(msg.title, 32), stake: int(msg.stake, 1, MAX_STAKE), size: int(msg.size ?? 4, 2, 4),
    code: msg.code == null ? null : str(msg.code, 16),
  };
  need(!user.table, 'already_at_table');
  const table = {
    id: `t${++serial.table}`, ...settings, host: user, members: [], seats: [], round: null, rounds: 0,
    ready: new Set(), muted: new Set(), banned: new Set(),
  };
  tables.set(table.id, table);
  return enterTable(user, table, true);
});
command('table.join', (user, msg) => {
  const watch = bool(msg.watch ?? false);
  const code = msg.code == null ? null : str(msg.code, 16);
  const table = tables.get(str(msg.table, 20));
  need(table, 'no_such_table');
  need(!user.table, 'already_at_table');
  need(!table.banned.has(user), 'banned');
  need(table.code === null || table.code === code, 'wrong_code');
  if (watch) need(watchers(table).length < MAX_WATCHERS, 'table_full');
  else needSeat(table);
  return enterTable(user, table, !watch);
});
command('table.sit', (user) => {
  const table = myTable(user);
  need(!table.seats.includes(user), 'already_seated');
  needSeat(table);
  table.seats.push(user);
  pushTable(table);
});
command('table.leave', (user) => myTable(user) && leaveTable(user, 'left'));
command('table.ready', (user, msg) => {
  const table = myTable(user);
  need(table.seats.includes(user), 'not_seated');
  need(!table.round, 'round_running');
  if (bool(msg.ready)) table.ready.add(user);
  else table.ready.delete(user);
  pushTable(table);
});
command('table.stake', (user, msg) => {
  const table = hostedTable(user);
  need(!table.round, 'round_running');
  table.stake = int(msg.stake, 1, MAX_STAKE);
  table.ready.clear();
  pushTable(table);
});
command('table.host', (user, msg) => {
  const table = hostedTable(user);
  table.host = memberOf(table, user, msg.name);
  pushTable(table);
});
command('table.kick', (user, msg) => {
  const table = hostedTable(user);
  const target = memberOf(table, user, msg.name);
  need(!liveHand(target), 'round_running');
  table.banned.add(target);
  leaveTable(target, 'kicked');
});
command('table.mute', (user, msg) => {
  const table = hostedTable(user);
  const target = memberOf(table, user, msg.name);
  if (bool(msg.muted)) table.muted.add(target);
  else table.muted.delete(target);
  pushTable(table);
});

// ---------------------------------------------------------------- rounds
const rank = (card) => RANKS.indexOf(card[0]);
const suit = (card) => card[1];
const standing = (round) => round.hands.filter((hand) => !hand.folded);
const liveHand = (user) => user.table?.round?.hands.find((hand) => hand.user === user && !hand.folded);
const pushHand = (table, hand) => tell(hand.user, 'hand', { table: table.id, cards: hand.cards });

function roundView(round) {
  return {
    number: round.number, pot: round.pot, turn: round.turn.user.name,
    trick: round.trick.map(({ hand, card }) => ({ name: hand.user.name, card })),
    players: round.hands.map((hand) => ({
      name: hand.user.name, held: hand.cards.length, tricks: hand.tricks, folded: hand.folded, redrawn: hand.redrawn,
    })),
  };
}
function shuffledDeck() {
  const deck = [...SUITS].flatMap((s) => [...RANKS].map((r) => r + s));
  for (let i = deck.length - 1; i > 0; i--) {
    const j = crypto.randomInt(i + 1);
    [deck[i], deck[j]] = [deck[j], deck[i]];
  }
  return deck;
}
function legalCards(round, hand) {
  const following = hand.cards.filter((card) => round.trick.length && suit(card) === suit(round.trick[0].card));
  return following.length ? following : hand.cards;
}
function giveTurn(table, hand) {
  const round = table.round;
  clearTimeout(round.timer);
  round.turn = hand;
  round.timer = setTimeout(() => {
    const lowest = legalCards(round, hand).reduce((a, b) => (rank(b) < rank(a) ? b : a));
    playCard(table, hand, lowest, true);
  }, TURN_MS);
  announce(table, 'turn', { name: hand.user.name, ms: TURN_MS });
}
function advance(table) {
  const round = table.round, at = round.hands.indexOf(round.turn);
  const order = [...round.hands.slice(at + 1), ...round.hands.slice(0, at)];
  const next = order.find((hand) => !hand.folded && !round.trick.some((play) => play.hand === hand));
  if (next) return giveTurn(table, next);
  const led = round.trick.filter((play) => suit(play.card) === suit(round.trick[0].card));
  const taker = led.reduce((a, b) => (rank(b.card) > rank(a.card) ? b : a)).hand;
  taker.tricks++;
  round.trick = [];
  announce(table, 'trick', { name: taker.user.name });
  if (taker.cards.length) giveTurn(table, taker);
  else finishRound(table);
}
function playCard(table, hand, card, auto) {
  hand.cards = hand.cards.filter((c) => c !== card);
  table.round.trick.push({ hand, card });
  announce(table, 'played', { name: hand.user.name, card, auto });
  pushHand(table, hand);
  advance(table);
  pushTable(table);
}
function fold(table, hand) {
  const round = table.round;
  hand.folded = true;
  round.trick = round.trick.filter((play) => play.hand !== hand);
  announce(table, 'folded', { name: hand.user.name });
  if (standing(round).length === 1) finishRound(table);
  else if (round.turn === hand) advance(table);
}
function finishRound(table) {
  const round = table.round;
  clearTimeout(round.timer);
  table.round = null;
  const best = Math.max(...standing(round).map((hand) => hand.tricks));
  const winners = standing(round).filter((hand) => hand.tricks === best);
  const share = Math.floor(round.pot / winners.length);
  const payouts = winners.map(({ user }, i) => {
    const chips = share + (i === 0 ? round.pot % winners.length : 0);
    user.chips += chips;
    pushWallet(user);
    return { name: user.name, chips };
  });
  announce(table, 'round.ended', { number: round.number, pot: round.pot, payouts });
}
function myHand(user) {
  need(myTable(user).round, 'no_round');
  const hand = liveHand(user);
  need(hand, 'not_playing');
  return hand;
}
function myMove(user, card) {
  const hand = myHand(user), round = user.table.round;
  need(round.turn === hand, 'not_your_turn');
  need(hand.cards.includes(str(card, 2)), 'not_in_hand');
  return { table: user.table, round, hand };
}
command('round.start', (user) => {
  const table = hostedTable(user);
  need(!table.round, 'round_running');
  need(table.seats.length >= 2 && table.seats.every((player) => table.ready.has(player)), 'not_ready');
  need(table.seats.every((player) => spendable(player) >= table.stake), 'not_enough_chips');
  const deck = shuffledDeck();
  const hands = table.seats.map((player) => {
    player.chips -= table.stake;
    pushWallet(player);
    return { user: player, cards: deck.splice(0, HAND_SIZE), tricks: 0, folded: false, redrawn: false };
  });
  const opener = hands[table.rounds % hands.length];
  const pot = table.stake * hands.length;
  table.round = { number: ++table.rounds, pot, deck, hands, trick: [], turn: opener, timer: null };
  table.ready.clear();
  announce(table, 'round.started', { number: table.rounds, pot, players: names(table.seats) });
  for (const hand of hands) pushHand(table, hand);
  giveTurn(table, opener);
  pushTable(table);
});
command('round.play', (user, msg) => {
  const { table, round, hand } = myMove(user, msg.card);
  need(legalCards(round, hand).includes(msg.card), 'must_follow_suit');
  playCard(table, hand, msg.card, false);
});
command('round.redraw', (user, msg) => {
  const { table, round, hand } = myMove(user, msg.card);
  need(!hand.redrawn, 'already_redrawn');
  hand.redrawn = true;
  const drawn = round.deck.pop();
  hand.cards = hand.cards.map((card) => (card === msg.card ? drawn : card));
  announce(table, 'redrew', { name: user.name });
  pushHand(table, hand);
  pushTable(table);
  return { card: drawn };
});
command('round.fold', (user) => {
  const hand = myHand(user);
  fold(user.table, hand);
  pushTable(user.table);
});

// ---------------------------------------------------------------- talk
function spendTalk(user) {
  user.talked = user.talked.filter((at) => performance.now() - at < TALK_MS);
  need(user.talked.length < TALK_BURST, 'too_soon');
  user.talked.push(performance.now());
}
command('say', (user, msg) => {
  const text = str(msg.text, 200);
  const table = myTable(user);
  need(!table.muted.has(user), 'muted');
  spendTalk(user);
  for (const member of table.members) {
    if (!member.blocked.has(user)) tell(member, 'said', { table: table.id, from: user.name, text });
  }
});
command('whisper', (user, msg) => {
  const text = str(msg.text, 200);
  const to = otherUser(user, msg.to);
  need(!to.blocked.has(user), 'blocked');
  need(to.ws, 'offline');
  spendTalk(user);
  tell(to, 'whispered', { from: user.name, text });
});
command('block', (user, msg) => {
  const target = otherUser(user, msg.name);
  if (!bool(msg.blocked)) return void user.blocked.delete(target);
  need(user.blocked.has(target) || user.blocked.size < MAX_BLOCKS, 'too_many_blocks');
  user.blocked.add(target);
});

// ---------------------------------------------------------------- transport
function dispatch(ws, msg) {
  need(typeof msg.type === 'string', 'bad_request');
  if (msg.type === 'register' || msg.type === 'login') {
    need(!ws.user, 'already_logged_in');
    return msg.type === 'register' ? register(ws, msg) : login(ws, msg);
  }
  need(commands.has(msg.type), 'unknown_command');
  need(ws.user, 'not_logged_in');
  return commands.get(msg.type)(ws.user, msg);
}
function receive(ws, data, isBinary) {
  if (ws.readyState !== WebSocket.OPEN) return;
  let msg;
  try {
    if (!isBinary) msg = JSON.parse(data.toString());
  } catch { /* refused below */ }
  if (typeof msg !== 'object' || msg === null || Array.isArray(msg)) {
    return write(ws, { type: 'error', id: null, code: 'bad_request' });
  }
  const id = typeof msg.id === 'string' || Number.isSafeInteger(msg.id) ? msg.id : null;
  try {
    write(ws, { type: 'ok', id, ...dispatch(ws, msg) });
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    write(ws, { type: 'error', id, code: error instanceof Refusal ? error.message : 'internal' });
  }
}

const server = http.createServer((req, res) => res.end('Cardhall: connect with a WebSocket.\n'));
new WebSocketServer({ server, maxPayload: 4096 }).on('connection', (ws) => {
  ws.on('message', (data, isBinary) => receive(ws, data, isBinary));
  ws.on('close', () => detach(ws));
  ws.on('error', () => {}); // ws closes the connection itself
});
server.listen(Number(process.env.PORT) || 0, '127.0.0.1', () => {
  console.log(`listening on http://127.0.0.1:${server.address().port}`);
});
