'use strict';
// Starhaul: an authoritative space mining and hauling server. The protocol and the rules are in README.md.
const http = require('node:http');
const crypto = require('node:crypto');
const { WebSocketServer } = require('ws');

const TICK_MS = 100, LINGER_MS = 3000, RESPAWN_MS = 2000, RELOAD_MS = 800;
const MINE_MS = 600, REGROW_MS = 5000, CRATE_MS = 10000;
const EDGE = 500, DOCK_RANGE = 50, SAFE_RANGE = 100, WORK_RANGE = 40, GUN_RANGE = 150;
const START_CREDITS = 500, MAX_HULL = 100, SLOTS = 3, ROCK_SIZE = 12, MAX_BLOCKS = 100;
const RATE_BURST = 100, RATE_PER_SECOND = 50;
const ORES = { iron: 5, cobalt: 12, iridium: 30 };
const MODULES = { expander: 100, thruster: 120, drill: 140, cannon: 160, cloak: 200 };
const FIELD = [
  ['iron', 150, 0], ['iron', -150, 0], ['iron', 0, 150],
  ['cobalt', 200, 200], ['cobalt', -200, -200], ['iridium', 0, -400],
];
const STATION = { x: 0, y: 0 };

const pilots = new Map(); // lower-case name -> pilot
const sectors = new Map(); // id -> sector
let lastId = 0;

// ---------------------------------------------------------------- helpers
class Refusal { constructor(code) { this.code = code; } }
function need(condition, code) {
  if (!condition) throw new Refusal(code);
}
const now = () => performance.now();
const newId = (prefix) => prefix + ++lastId;
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const total = (bag) => Object.values(bag).reduce((sum, n) => sum + n, 0);
const emptyBag = (table) => Object.fromEntries(Object.keys(table).map((kind) => [kind, 0]));
const isObject = (v) => typeof v === 'object' && v !== null && !Array.isArray(v);
const digest = (salt, password) => crypto.createHmac('sha256', salt).update(password, 'utf16le').digest();

function checked(value, valid) {
  need(valid, 'BAD_ARGS');
  return value;
}
const int = (v, min, max) => checked(v, Number.isInteger(v) && v >= min && v <= max);
const str = (v, min, max) => checked(v, typeof v === 'string' && v.length >= min && v.length <= max);
const bool = (v) => checked(v, typeof v === 'boolean');
const coord = (v) => checked(v, typeof v === 'number' && Math.abs(v) <= EDGE);
const oneOf = (v, table) => checked(v, typeof v === 'string' && Object.hasOwn(table, v));
const findPilot = (name) => pilots.get(str(name, 1, 16).toLowerCase());

function bagOf(v, table) {
  const bag = emptyBag(table);
  if (v === undefined) return bag;
  need(isObject(v), 'BAD_ARGS');
  for (const [kind, n] of Object.entries(v)) bag[oneOf(kind, table)] = int(n, 0, 1000);
  return bag;
}

function write(ws, message) {
  if (!ws || ws.readyState !== ws.OPEN) return;
  if (ws.bufferedAmount > 1 << 20) ws.terminate();
  else ws.send(JSON.stringify(message));
}
const send = (p, message) => write(p.ws, message);
function broadcast(s, message) {
  for (const member of s.members) send(member, message);
}

// ---------------------------------------------------------------- ships and views
const fitted = (p, kind) => p.slots.filter((slot) => slot === kind).length;
const holdOf = (p) => 20 + 20 * fitted(p, 'expander');
const speedOf = (p) => 200 + 50 * fitted(p, 'thruster');
const yieldOf = (p) => 5 + 3 * fitted(p, 'drill');
const damageOf = (p) => 25 + 25 * fitted(p, 'cannon');
const freeHold = (p) => holdOf(p) - total(p.cargo);
const visibleTo = (viewer, p) => p === viewer || !p.cloaked;

const pilotView = (p) => ({
  name: p.name, sector: p.sector ? p.sector.id : null, state: p.state, credits: p.credits, hull: p.hull,
  cargo: p.cargo, locker: p.locker, slots: p.slots, hold: holdOf(p), speed: speedOf(p),
  cloaked: p.cloaked, mining: p.mining ? p.mining.rock.id : null, kills: p.kills, deaths: p.deaths,
});
const listingView = (s) => ({
  id: s.id, name: s.name, host: s.host.name, pilots: s.members.size, max: s.max, pvp: s.pvp,
  locked: s.passcode !== null,
});
const sectorView = (s) => ({
  ...listingView(s),
  members: [...s.members].map((p) => ({ name: p.name, online: p.ws !== null, muted: s.muted.has(p) })),
});
const shipView = (p) => ({ name: p.name, x: p.x, y: p.y, state: p.state, hull: p.hull });
const worldView = (s, viewer) => ({
  ships: [...s.members].filter((p) => visibleTo(viewer, p)).map(shipView),
  asteroids: s.rocks.map(({ id, ore, x, y, left }) => ({ id, ore, x, y, left })),
  crates: [...s.crates.values()].map(({ id, x, y, ore }) => ({ id, x, y, ore })),
});
const tradeView = (t) => ({
  id: t.id, rev: t.rev,
  sides: t.sides.map((side) => ({ name: side.pilot.name, offer: side.offer, confirmed: side.confirmed })),
});
const fullView = (p) => ({
  you: pilotView(p), sector: p.sector && sectorView(p.sector), trade: p.trade && tradeView(p.trade),
});
const announce = (s) => broadcast(s, { type: 'sector', sector: sectorView(s) });

function pushStatus(p) {
  const you = pilotView(p), key = JSON.stringify(you);
  if (key === p.lastStatus) return;
  p.lastStatus = key;
  send(p, { type: 'status', you });
}

function pushSnapshot(s, p) {
  const world = worldView(s, p), key = JSON.stringify(world);
  if (key === p.lastWorld) return;
  p.lastWorld = key;
  send(p, { type: 'snapshot', sector: s.id, time: s.time, ...world });
}

// ---------------------------------------------------------------- simulation
function stopMining(p) {
  if (!p.mining) return;
  send(p, { type: 'mining_stopped', asteroid: p.mining.rock.id });
  p.mining = null;
}

function halt(p) {
  p.course = null;
  stopMining(p);
}

function park(p) {
  halt(p);
  Object.assign(p, STATION, { cloaked: false, state: p.hull > 0 ? 'docked' : 'wrecked' });
}

function fly(p, ms) {
  const reach = speedOf(p) * ms / 1000;
  const dx = p.course.x - p.x, dy = p.course.y - p.y;
  const length = Math.hypot(dx, dy);
  if (length > reach) {
    p.x += dx / length * reach;
    p.y += dy / length * reach;
    return;
  }
  Object.assign(p, p.course, { course: null });
  send(p, { type: 'arrived', x: p.x, y: p.y });
}

function finishMining(p, time) {
  const { rock } = p.mining;
  const qty = Math.min(yieldOf(p), rock.left, freeHold(p));
  p.mining = null;
  p.cargo[rock.ore] += qty;
  rock.left -= qty;
  if (qty > 0 && rock.left === 0) rock.regrowAt = time + REGROW_MS;
  send(p, { type: 'mined', asteroid: rock.id, ore: rock.ore, qty });
}

// Brings a sector up to the present. Runs on every tick and before every command of one of its members.
function simulate(s) {
  const time = now(), elapsed = time - s.time;
  s.time = time;
  for (const rock of s.rocks) if (rock.left === 0 && time >= rock.regrowAt) rock.left = ROCK_SIZE;
  for (const crate of s.crates.values()) if (time >= crate.expiresAt) s.crates.delete(crate.id);
  for (const p of s.members) {
    if (p.course) fly(p, elapsed);
    if (p.mining && time >= p.mining.doneAt) finishMining(p, time);
  }
}

function tick() {
  for (const s of sectors.values()) {
    simulate(s);
    for (const p of s.members) if (!p.ws && s.time >= p.lingerUntil) removeMember(p, 'timeout');
    for (const p of s.members) {
      if (!p.ws) continue;
      pushStatus(p);
      pushSnapshot(s, p);
    }
  }
}

function dropCrate(p, ore) {
  const crate = { id: newId('c'), x: p.x, y: p.y, ore, expiresAt: now() + CRATE_MS };
  p.sector.crates.set(crate.id, crate);
  return crate.id;
}

function destroy(victim, killer) {
  halt(victim);
  const crate = total(victim.cargo) > 0 ? dropCrate(victim, victim.cargo) : null;
  Object.assign(victim, { state: 'wrecked', cargo: emptyBag(ORES), respawnAt: now() + RESPAWN_MS });
  victim.deaths++;
  killer.kills++;
  broadcast(victim.sector, { type: 'destroyed', name: victim.name, by: killer.name, crate });
}

// ---------------------------------------------------------------- sessions, membership, trades
function attach(ws, p) {
  const old = p.ws;
  if (old) {
    old.pilot = null;
    old.close(4001, 'logged in elsewhere');
  }
  Object.assign(p, { ws, lastStatus: null, lastWorld: null });
  ws.pilot = p;
  if (p.sector) announce(p.sector);
  return fullView(p);
}

function detach(ws) {
  const p = ws.pilot;
  if (!p || p.ws !== ws) return;
  ws.pilot = null;
  p.ws = null;
  if (!p.sector) return;
  simulate(p.sector);
  halt(p);
  endTrade(p, 'interrupted');
  p.lingerUntil = now() + LINGER_MS;
  announce(p.sector);
}

function addMember(s, p) {
  s.members.add(p);
  Object.assign(p, { sector: s, lastWorld: null });
  announce(s);
  return { sector: sectorView(s) };
}

function removeMember(p, reason) {
  const s = p.sector;
  endTrade(p, 'interrupted');
  park(p);
  broadcast(s, { type: 'left', sector: s.id, name: p.name, reason });
  s.members.delete(p);
  p.sector = null;
  pushStatus(p);
  if (s.members.size === 0) return void sectors.delete(s.id);
  if (s.host === p) s.host = [...s.members][0];
  announce(s);
}

function memberNamed(s, name) {
  const target = findPilot(name);
  need(s.members.has(target), 'NO_TARGET');
  return target;
}

function tradePartner(p, name) {
  const other = memberNamed(p.sector, name);
  need(other !== p, 'BAD_ARGS');
  need(other.ws && other.state === 'docked', 'NO_TARGET');
  need(!p.trade && !other.trade, 'BUSY');
  return other;
}

function endTrade(p, reason) {
  const t = p.trade;
  p.invited = null;
  if (!t) return;
  for (const { pilot } of t.sides) {
    pilot.trade = null;
    send(pilot, { type: 'trade_closed', id: t.id, reason });
  }
}

function showTrade(t) {
  for (const { pilot } of t.sides) send(pilot, { type: 'trade', trade: tradeView(t) });
  return { trade: tradeView(t) };
}

const sideOf = (p) => p.trade.sides.find((side) => side.pilot === p);
const covers = (bag, wanted) => Object.keys(wanted).every((kind) => bag[kind] >= wanted[kind]);
const owns = (p, offer) => p.credits >= offer.credits && covers(p.cargo, offer.ore) && covers(p.locker, offer.modules);
const hasRoom = (side, other) => total(other.offer.ore) - total(side.offer.ore) <= freeHold(side.pilot);

function shift(from, to, bag) {
  for (const [kind, n] of Object.entries(bag)) {
    from[kind] -= n;
    to[kind] += n;
  }
}

function handOver({ pilot: giver, offer }, taker) {
  giver.credits -= offer.credits;
  taker.credits += offer.credits;
  shift(giver.cargo, taker.cargo, offer.ore);
  shift(giver.locker, taker.locker, offer.modules);
}

function settle(t) {
  const [a, b] = t.sides;
  if (!owns(a.pilot, a.offer) || !owns(b.pilot, b.offer)) return 'missing_goods';
  if (!hasRoom(a, b) || !hasRoom(b, a)) return 'hold_full';
  handOver(a, b.pilot);
  handOver(b, a.pilot);
  return 'completed';
}

function refit(p, slot, kind) {
  const old = p.slots[slot];
  const slots = p.slots.with(slot, kind);
  need(total(p.cargo) <= holdOf({ slots }), 'HOLD_FULL');
  if (old) p.locker[old]++;
  if (kind) p.locker[kind]--;
  p.slots = slots;
}

// ---------------------------------------------------------------- commands
// Where a command may be used: guest, pilot, sector, host, trading, or one of the three ship states.
function admit(scope, p) {
  if (scope === 'guest') return need(!p, 'ALREADY_LOGGED_IN');
  need(p, 'NOT_LOGGED_IN');
  if (scope === 'pilot') return;
  need(p.sector, 'NOT_IN_SECTOR');
  if (scope === 'host') need(p.sector.host === p, 'NOT_HOST');
  else if (scope === 'trading') need(p.trade, 'NO_TRADE');
  else if (scope !== 'sector') need(p.state === scope, 'WRONG_STATE');
}

const commands = new Map();
const on = (type, scope, run) => commands.set(type, { scope, run });

on('register', 'guest', (_, m, ws) => {
  const name = str(m.name, 3, 16), password = str(m.password, 4, 64), salt = crypto.randomBytes(16);
  need(/^[A-Za-z0-9_]+$/.test(name), 'BAD_ARGS');
  need(!findPilot(name), 'NAME_TAKEN');
  const p = {
    name, salt, secret: digest(salt, password), ws: null, sector: null, lingerUntil: 0, blocked: new Set(),
    credits: START_CREDITS, cargo: emptyBag(ORES), locker: emptyBag(MODULES), slots: Array(SLOTS).fill(null),
    ...STATION, state: 'docked', hull: MAX_HULL, course: null, mining: null, cloaked: false,
    reloadAt: 0, respawnAt: 0, kills: 0, deaths: 0, trade: null, invited: null,
  };
  pilots.set(name.toLowerCase(), p);
  return attach(ws, p);
});
on('login', 'guest', (_, m, ws) => {
  const p = findPilot(m.name), password = str(m.password, 4, 64);
  need(p && crypto.timingSafeEqual(p.secret, digest(p.salt, password)), 'BAD_LOGIN');
  return attach(ws, p);
});
on('logout', 'pilot', (p, m, ws) => detach(ws));
on('me', 'pilot', (p) => fullView(p));

on('list_sectors', 'pilot', () => ({ sectors: [...sectors.values()].map(listingView) }));
on('create_sector', 'pilot', (p, { name, max = 4, pvp = true, passcode }) => {
  need(!p.sector, 'ALREADY_IN_SECTOR');
  const s = {
    name: str(name, 1, 24), max: int(max, 2, 8), pvp: bool(pvp),
    passcode: passcode === undefined ? null : str(passcode, 1, 32),
    id: newId('s'), host: p, members: new Set(), banned: new Set(), muted: new Set(), crates: new Map(), time: now(),
    rocks: FIELD.map(([ore, x, y], i) => ({ id: `a${i + 1}`, ore, x, y, left: ROCK_SIZE, regrowAt: 0 })),
  };
  sectors.set(s.id, s);
  return addMember(s, p);
});
on('join_sector', 'pilot', (p, m) => {
  need(!p.sector, 'ALREADY_IN_SECTOR');
  const s = sectors.get(str(m.sector, 1, 32));
  need(s, 'NO_SECTOR');
  need(!s.banned.has(p), 'BANNED');
  need(s.passcode === null || s.passcode === m.passcode, 'BAD_PASSCODE');
  need(s.members.size < s.max, 'SECTOR_FULL');
  return addMember(s, p);
});
on('leave_sector', 'sector', (p) => {
  need(p.state !== 'flying', 'WRONG_STATE');
  removeMember(p, 'left');
});
on('kick', 'host', (p, m) => {
  const target = memberNamed(p.sector, m.name);
  need(target !== p, 'BAD_ARGS');
  p.sector.banned.add(target);
  removeMember(target, 'kicked');
});
on('mute', 'host', (p, m) => {
  const target = memberNamed(p.sector, m.name);
  p.sector.muted[bool(m.on) ? 'add' : 'delete'](target);
  announce(p.sector);
});
on('promote', 'host', (p, m) => {
  p.sector.host = memberNamed(p.sector, m.name);
  announce(p.sector);
});

on('scan', 'sector', (p) => ({ time: p.sector.time, ...worldView(p.sector, p) }));
on('undock', 'docked', (p) => {
  endTrade(p, 'interrupted');
  p.state = 'flying';
});
on('dock', 'flying', (p) => {
  need(distance(p, STATION) <= DOCK_RANGE, 'OUT_OF_RANGE');
  park(p);
});
on('move', 'flying', (p, m) => {
  p.course = { x: coord(m.x), y: coord(m.y) };
  stopMining(p);
  return { time: p.sector.time, x: p.x, y: p.y };
});
on('stop', 'flying', (p) => {
  halt(p);
  return { time: p.sector.time, x: p.x, y: p.y };
});
on('cloak', 'flying', (p, m) => {
  need(fitted(p, 'cloak') > 0, 'NO_MODULE');
  p.cloaked = bool(m.on);
  if (p.cloaked) stopMining(p);
});

on('mine', 'flying', (p, m) => {
  const id = str(m.asteroid, 1, 32), rock = p.sector.rocks.find((r) => r.id === id);
  need(rock, 'NO_TARGET');
  need(!p.mining, 'BUSY');
  need(distance(p, rock) <= WORK_RANGE, 'OUT_OF_RANGE');
  need(rock.left > 0, 'DEPLETED');
  need(freeHold(p) > 0, 'HOLD_FULL');
  Object.assign(p, { course: null, cloaked: false, mining: { rock, doneAt: now() + MINE_MS } });
});
on('jettison', 'flying', (p, m) => {
  const ore = oneOf(m.ore, ORES), qty = int(m.qty, 1, 1000);
  need(p.cargo[ore] >= qty, 'NOT_ENOUGH');
  p.cargo[ore] -= qty;
  p.cloaked = false;
  return { crate: dropCrate(p, { ...emptyBag(ORES), [ore]: qty }) };
});
on('scoop', 'flying', (p, m) => {
  const crate = p.sector.crates.get(str(m.crate, 1, 32)), taken = emptyBag(ORES);
  need(crate, 'NO_TARGET');
  need(distance(p, crate) <= WORK_RANGE, 'OUT_OF_RANGE');
  need(freeHold(p) > 0, 'HOLD_FULL');
  for (const ore of ['iridium', 'cobalt', 'iron']) taken[ore] = Math.min(crate.ore[ore], freeHold(p) - total(taken));
  shift(crate.ore, p.cargo, taken);
  if (total(crate.ore) === 0) p.sector.crates.delete(crate.id);
  p.cloaked = false;
  return { taken };
});

on('fire', 'flying', (p, m) => {
  need(p.sector.pvp, 'PVP_OFF');
  const target = memberNamed(p.sector, m.target);
  need(target !== p, 'BAD_ARGS');
  need(target.state === 'flying' && visibleTo(p, target), 'NO_TARGET');
  need(distance(p, STATION) > SAFE_RANGE && distance(target, STATION) > SAFE_RANGE, 'SAFE_ZONE');
  need(distance(p, target) <= GUN_RANGE, 'OUT_OF_RANGE');
  need(now() >= p.reloadAt, 'COOLDOWN');
  p.reloadAt = now() + RELOAD_MS;
  p.cloaked = false;
  const damage = Math.min(target.hull, damageOf(p));
  target.hull -= damage;
  broadcast(p.sector, { type: 'hit', name: target.name, by: p.name, damage, hull: target.hull });
  if (target.hull === 0) destroy(target, p);
  return { damage, hull: target.hull };
});
on('respawn', 'wrecked', (p) => {
  need(now() >= p.respawnAt, 'COOLDOWN');
  p.hull = MAX_HULL;
  park(p);
});

on('repair', 'docked', (p) => {
  const cost = MAX_HULL - p.hull;
  need(p.credits >= cost, 'NOT_ENOUGH');
  p.credits -= cost;
  p.hull = MAX_HULL;
  return { cost };
});
on('sell_ore', 'docked', (p, m) => {
  const ore = oneOf(m.ore, ORES);
  const qty = int(m.qty, 1, 1000);
  need(p.cargo[ore] >= qty, 'NOT_ENOUGH');
  p.cargo[ore] -= qty;
  p.credits += qty * ORES[ore];
  return { earned: qty * ORES[ore] };
});
on('buy_module', 'docked', (p, m) => {
  const kind = oneOf(m.module, MODULES);
  need(p.credits >= MODULES[kind], 'NOT_ENOUGH');
  p.credits -= MODULES[kind];
  p.locker[kind]++;
  return { cost: MODULES[kind] };
});
on('sell_module', 'docked', (p, m) => {
  const kind = oneOf(m.module, MODULES);
  need(p.locker[kind] > 0, 'NO_MODULE');
  p.locker[kind]--;
  p.credits += MODULES[kind] / 2;
  return { earned: MODULES[kind] / 2 };
});
on('fit', 'docked', (p, m) => {
  const slot = int(m.slot, 0, SLOTS - 1), kind = oneOf(m.module, MODULES);
  need(p.locker[kind] > 0, 'NO_MODULE');
  refit(p, slot, kind);
});
on('unfit', 'docked', (p, m) => {
  const slot = int(m.slot, 0, SLOTS - 1);
  need(p.slots[slot], 'NO_MODULE');
  refit(p, slot, null);
});

on('trade_invite', 'docked', (p, m) => {
  p.invited = tradePartner(p, m.name);
  send(p.invited, { type: 'trade_invited', from: p.name });
});
on('trade_accept', 'docked', (p, m) => {
  const other = tradePartner(p, m.name);
  need(other.invited === p, 'NO_INVITE');
  const sides = [other, p].map((pilot) => ({
    pilot, confirmed: false, offer: { credits: 0, ore: emptyBag(ORES), modules: emptyBag(MODULES) },
  }));
  p.invited = other.invited = null;
  p.trade = other.trade = { id: newId('t'), rev: 0, sides };
  return showTrade(p.trade);
});
on('trade_offer', 'trading', (p, { credits = 0, ore, modules }) => {
  const offer = { credits: int(credits, 0, 1e9), ore: bagOf(ore, ORES), modules: bagOf(modules, MODULES) };
  need(owns(p, offer), 'NOT_ENOUGH');
  sideOf(p).offer = offer;
  p.trade.rev++;
  for (const side of p.trade.sides) side.confirmed = false;
  return showTrade(p.trade);
});
on('trade_confirm', 'trading', (p, m) => {
  const t = p.trade, id = str(m.trade, 1, 32), rev = int(m.rev, 0, 1e9);
  need(id === t.id && rev === t.rev, 'STALE');
  sideOf(p).confirmed = true;
  showTrade(t);
  const result = t.sides.every((side) => side.confirmed) ? settle(t) : 'waiting';
  if (result !== 'waiting') endTrade(p, result);
  return { result };
});
on('trade_cancel', 'trading', (p) => endTrade(p, 'cancelled'));

function deliver(from, to, message) {
  if (!to.blocked.has(from.name)) send(to, { ...message, from: from.name });
}
on('say', 'sector', (p, m) => {
  const s = p.sector, text = str(m.text, 1, 200);
  need(!s.muted.has(p), 'MUTED');
  for (const to of s.members) deliver(p, to, { type: 'chat', sector: s.id, text });
});
on('whisper', 'pilot', (p, m) => {
  const to = findPilot(m.to), text = str(m.text, 1, 200);
  need(to && to.ws, 'NO_TARGET');
  deliver(p, to, { type: 'whisper', text });
});
on('block', 'pilot', (p, m) => {
  const other = findPilot(m.name), adding = bool(m.on);
  need(other, 'NO_TARGET');
  need(other !== p, 'BAD_ARGS');
  need(!adding || p.blocked.has(other.name) || p.blocked.size < MAX_BLOCKS, 'LIMIT');
  p.blocked[adding ? 'add' : 'delete'](other.name);
});

// ---------------------------------------------------------------- transport
function withinRate(ws) {
  const time = now();
  ws.tokens = Math.min(RATE_BURST, ws.tokens + (time - ws.refilledAt) * RATE_PER_SECOND / 1000);
  ws.refilledAt = time;
  if (ws.tokens < 1) return false;
  ws.tokens--;
  return true;
}

function parse(data) {
  try { return JSON.parse(data.toString()); } catch { return null; }
}

function receive(ws, data, isBinary) {
  if (ws.readyState !== ws.OPEN) return;
  const m = isBinary ? null : parse(data);
  const seq = isObject(m) && Number.isSafeInteger(m.seq) ? m.seq : null;
  try {
    need(withinRate(ws), 'RATE_LIMITED');
    need(isObject(m) && typeof m.type === 'string', 'BAD_MESSAGE');
    const command = commands.get(m.type), p = ws.pilot;
    need(command, 'UNKNOWN_COMMAND');
    if (p && p.sector) simulate(p.sector);
    admit(command.scope, p);
    const result = command.run(p, m, ws);
    if (ws.pilot) pushStatus(ws.pilot);
    write(ws, { type: 'ok', seq, cmd: m.type, ...result });
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    write(ws, { type: 'error', seq, code: error instanceof Refusal ? error.code : 'INTERNAL' });
  }
}

const server = http.createServer((req, res) => res.writeHead(200, { 'content-type': 'text/plain' }).end('starhaul\n'));
new WebSocketServer({ server, maxPayload: 4096 }).on('connection', (ws) => {
  Object.assign(ws, { pilot: null, tokens: RATE_BURST, refilledAt: now() });
  ws.on('message', (data, isBinary) => receive(ws, data, isBinary));
  ws.on('close', () => detach(ws));
  ws.on('error', () => detach(ws));
  write(ws, { type: 'hello', game: 'starhaul', protocol: 1, ores: ORES, modules: MODULES });
});
setInterval(tick, TICK_MS);
server.listen(Number(process.env.PORT) || 0, '127.0.0.1', () => {
  console.log(`listening on http://127.0.0.1:${server.address().port}`);
});
