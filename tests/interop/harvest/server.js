'use strict';
const http = require('http');
const crypto = require('crypto');
const { WebSocketServer } = require('ws');

const DAY_MS = 20000, LISTING_MS = 12000, AUCTION_MS = 6000, LAST_CALL_MS = 2000, CHAT_GAP_MS = 500;
const BARN_SIZE = 60, MAX_QTY = 50, MAX_COINS = 10000, MAX_PLOTS = 6, MAX_JOBS = 3, MAX_BATCHES = 5;
const MAX_LISTINGS = 4, MAX_AUCTIONS = 2, MAX_GIFTS = 5, MAX_BLOCKS = 50, PAGE = 50;
const COOP_COST = 50, COOP_SIZE = 4, DAILY_DRAW = 40, REQUESTS_PER_SECOND = 50;
const LEVEL_XP = [0, 10, 30];
const RANK = { member: 1, steward: 2, leader: 3 };

const ITEMS = {
  wheat_seed: { buy: 2, sell: 1 }, carrot_seed: { buy: 4, sell: 2 }, pumpkin_seed: { buy: 10, sell: 5 },
  wheat: { buy: 5, sell: 2 }, carrot: { sell: 4 }, pumpkin: { sell: 20 },
  flour: { sell: 6 }, bread: { sell: 18 }, pie: { sell: 40 },
};
const CROPS = {
  wheat: { seed: 'wheat_seed', ms: 3000, yield: 3, xp: 2, level: 1 },
  carrot: { seed: 'carrot_seed', ms: 5000, yield: 2, xp: 4, level: 1 },
  pumpkin: { seed: 'pumpkin_seed', ms: 8000, yield: 1, xp: 8, level: 2 },
};
const RECIPES = {
  flour: { needs: { wheat: 2 }, ms: 1000, xp: 1, level: 1 },
  bread: { needs: { flour: 1, wheat: 3 }, ms: 2000, xp: 3, level: 1 },
  pie: { needs: { flour: 1, pumpkin: 1 }, ms: 3000, xp: 6, level: 3 },
};

const players = new Map(), tokens = new Map(), names = new Map();
const listings = new Map(), auctions = new Map(), coops = new Map();
const bootedAt = Date.now();
let now = bootedAt;
let serial = 0;

class Refusal extends Error {}
function need(condition, code) {
  if (!condition) throw new Refusal(code);
}
function int(value, min, max) {
  need(Number.isInteger(value) && value >= min && value <= max, 'bad_request');
  return value;
}
function keyOf(table, value) {
  need(typeof value === 'string' && Object.hasOwn(table, value), 'bad_request');
  return value;
}
function find(map, id) {
  need(typeof id === 'string', 'bad_request');
  need(map.has(id), 'not_found');
  return map.get(id);
}
function label(value) {
  need(typeof value === 'string' && /^[A-Za-z0-9_]{3,16}$/.test(value), 'bad_request');
  return value;
}
function line(value) {
  need(typeof value === 'string' && value.trim() !== '' && value.length <= 200, 'bad_request');
  return value;
}

const newId = (prefix) => prefix + ++serial;
const today = () => Math.floor((now - bootedAt) / DAY_MS) + 1;
const levelOf = (p) => LEVEL_XP.filter((xp) => p.xp >= xp).length;
const total = (goods) => Object.values(goods).reduce((a, b) => a + b, 0);
const scale = (goods, n) => Object.fromEntries(Object.entries(goods).map(([item, qty]) => [item, qty * n]));
const afterTax = (coins) => coins - Math.ceil(coins / 10);
const soldBy = (map, p) => [...map.values()].filter((entry) => entry.seller === p);
const needCoins = (p, coins) => need(p.coins >= coins, 'not_enough_coins');
const needRoom = (p, goods) => need(total(p.barn) + total(goods) <= BARN_SIZE, 'barn_full');

function pay(p, coins) {
  needCoins(p, coins);
  p.coins -= coins;
}
function take(p, goods) {
  for (const [item, qty] of Object.entries(goods)) need((p.barn[item] || 0) >= qty, 'not_enough_items');
  for (const [item, qty] of Object.entries(goods)) {
    p.barn[item] -= qty;
    if (p.barn[item] === 0) delete p.barn[item];
  }
}
function store(p, goods) {
  needRoom(p, goods);
  for (const [item, qty] of Object.entries(goods)) p.barn[item] = (p.barn[item] || 0) + qty;
}

function send(ws, message) {
  if (!ws || ws.readyState !== ws.OPEN) return;
  if (ws.bufferedAmount > 4e6) return ws.terminate();
  ws.send(JSON.stringify(message));
}
const push = (p, ev, body) => send(p.ws, { ev, ...body });
function post(p, kind, coins, items, about) {
  const letter = { id: newId('m'), kind, coins, items, about };
  p.mail.set(letter.id, letter);
  push(p, 'mail', { letter });
}

const plotView = (plot) => plot && { crop: plot.crop, readyAt: plot.readyAt, watered: plot.watered };
const publicView = (p) => ({
  id: p.id, name: p.name, level: levelOf(p), online: p.ws !== null, coop: p.coop && p.coop.id,
  plots: p.plots.map(plotView),
});
const ownView = (p) => ({
  ...publicView(p), coins: p.coins, xp: p.xp, barn: p.barn, jobs: p.jobs, letters: p.mail.size,
  lastDaily: p.lastDaily, streak: p.streak, blocked: [...p.blocked],
});
const listingView = (l) => ({
  id: l.id, seller: l.seller.id, item: l.item, qty: l.qty, price: l.price, endsAt: l.endsAt,
});
const auctionView = (a) => ({
  id: a.id, seller: a.seller.id, item: a.item, qty: a.qty, bid: a.bid, bidder: a.bidder && a.bidder.id,
  minBid: minBid(a), endsAt: a.endsAt,
});
const coopView = (c) => ({
  id: c.id, name: c.name, fund: c.fund,
  members: [...c.members].map(([p, role]) => ({ id: p.id, name: p.name, role })),
});
const minBid = (a) => (a.bidder ? a.bid + 5 : a.start);

function browse(map, m, view) {
  const item = m.item === undefined ? null : keyOf(ITEMS, m.item);
  const seller = m.seller === undefined ? null : find(players, m.seller);
  const found = [...map.values()].filter((e) => (!item || e.item === item) && (!seller || e.seller === seller));
  return found.slice(-PAGE).reverse().map(view);
}

function settle() {
  now = Math.max(now, Date.now());
  for (const l of listings.values()) {
    if (now < l.endsAt) continue;
    listings.delete(l.id);
    post(l.seller, 'expired', 0, { [l.item]: l.qty }, l.id);
  }
  for (const a of auctions.values()) {
    if (now < a.endsAt) continue;
    auctions.delete(a.id);
    const lot = { [a.item]: a.qty };
    if (a.bidder && a.bid >= a.reserve) {
      post(a.bidder, 'won', 0, lot, a.id);
      post(a.seller, 'sale', afterTax(a.bid), {}, a.id);
    } else {
      if (a.bidder) post(a.bidder, 'refund', a.bid, {}, a.id);
      post(a.seller, 'expired', 0, lot, a.id);
    }
  }
}

function coopOf(p, role) {
  need(p.coop, 'no_coop');
  need(RANK[p.coop.members.get(p)] >= RANK[role], 'forbidden');
  return p.coop;
}
function announce(c) {
  for (const member of c.members.keys()) push(member, 'coop', { coop: coopView(c) });
}
function dropMember(c, p) {
  c.members.delete(p);
  p.coop = null;
}
function checkVoice(p) {
  need(now - p.spokeAt >= CHAT_GAP_MS, 'too_fast');
  p.spokeAt = now;
}
function attach(ws, p) {
  const old = p.ws;
  if (old) {
    old.player = null;
    send(old, { ev: 'replaced' });
    old.close(4000, 'replaced');
  }
  p.ws = ws;
  ws.player = p;
}

const entryOps = {
  guest(ws, m) {
    const name = label(m.name);
    need(!names.has(name.toLowerCase()), 'name_taken');
    const p = {
      id: newId('p'), token: crypto.randomBytes(18).toString('hex'), name, ws: null, coins: 200, xp: 0,
      barn: { wheat_seed: 4, wheat: 6 }, plots: [null, null, null], jobs: [], mail: new Map(), coop: null,
      blocked: new Set(), lastDaily: 0, streak: 0, spokeAt: 0, drawDay: 0, drawn: 0,
    };
    players.set(p.id, p);
    tokens.set(p.token, p);
    names.set(name.toLowerCase(), p);
    attach(ws, p);
    return { token: p.token };
  },
  resume(ws, m) {
    need(typeof m.token === 'string', 'bad_request');
    need(tokens.has(m.token), 'bad_token');
    attach(ws, tokens.get(m.token));
  },
};

const ops = {
  me() {},
  visit(p, m) {
    return { farm: publicView(find(players, m.player)) };
  },
  rename(p, m) {
    const wanted = label(m.name);
    const holder = names.get(wanted.toLowerCase());
    need(!holder || holder === p, 'name_taken');
    names.delete(p.name.toLowerCase());
    names.set(wanted.toLowerCase(), p);
    p.name = wanted;
  },
  daily(p) {
    need(p.lastDaily < today(), 'already_claimed');
    p.streak = p.lastDaily === today() - 1 ? p.streak + 1 : 1;
    p.lastDaily = today();
    const reward = 10 + 10 * Math.min(p.streak, 3);
    p.coins += reward;
    return { reward };
  },

  'shop.buy'(p, m) {
    const item = keyOf(ITEMS, m.item), qty = int(m.qty, 1, MAX_QTY);
    need(ITEMS[item].buy, 'not_for_sale');
    needRoom(p, { [item]: qty });
    pay(p, ITEMS[item].buy * qty);
    store(p, { [item]: qty });
  },
  'shop.sell'(p, m) {
    const item = keyOf(ITEMS, m.item), qty = int(m.qty, 1, MAX_QTY);
    take(p, { [item]: qty });
    p.coins += ITEMS[item].sell * qty;
  },

  'plot.buy'(p) {
    need(p.plots.length < MAX_PLOTS, 'limit');
    pay(p, 20 * (p.plots.length - 1));
    p.plots.push(null);
  },
  'plot.plant'(p, m) {
    const index = int(m.plot, 0, p.plots.length - 1), crop = CROPS[keyOf(CROPS, m.crop)];
    need(levelOf(p) >= crop.level, 'level_too_low');
    need(!p.plots[index], 'plot_busy');
    take(p, { [crop.seed]: 1 });
    p.plots[index] = { crop: m.crop, readyAt: now + crop.ms, watered: false };
  },
  'plot.water'(p, m) {
    const owner = m.player === undefined ? p : find(players, m.player);
    need(owner === p || (p.coop && p.coop === owner.coop), 'forbidden');
    const plot = owner.plots[int(m.plot, 0, owner.plots.length - 1)];
    need(plot, 'plot_empty');
    need(!plot.watered, 'already_watered');
    plot.watered = true;
    plot.readyAt -= 1000;
    if (owner !== p) push(owner, 'watered', { by: p.id, plot: m.plot, readyAt: plot.readyAt });
  },
  'plot.harvest'(p, m) {
    const index = int(m.plot, 0, p.plots.length - 1), plot = p.plots[index];
    need(plot, 'plot_empty');
    need(now >= plot.readyAt, 'not_ready');
    const crop = CROPS[plot.crop];
    store(p, { [plot.crop]: crop.yield });
    p.xp += crop.xp;
    p.plots[index] = null;
  },

  'craft.start'(p, m) {
    const recipe = RECIPES[keyOf(RECIPES, m.recipe)], batches = int(m.batches, 1, MAX_BATCHES);
    need(levelOf(p) >= recipe.level, 'level_too_low');
    need(p.jobs.length < MAX_JOBS, 'limit');
    take(p, scale(recipe.needs, batches));
    const job = { id: newId('j'), recipe: m.recipe, batches, readyAt: now + recipe.ms * batches };
    p.jobs.push(job);
    return { job };
  },
  'craft.collect'(p, m) {
    const job = find(new Map(p.jobs.map((j) => [j.id, j])), m.job);
    need(now >= job.readyAt, 'not_ready');
    store(p, { [job.recipe]: job.batches });
    p.xp += RECIPES[job.recipe].xp * job.batches;
    p.jobs = p.jobs.filter((j) => j !== job);
  },
  'craft.cancel'(p, m) {
    const job = find(new Map(p.jobs.map((j) => [j.id, j])), m.job);
    need(now < job.readyAt, 'too_late');
    store(p, scale(RECIPES[job.recipe].needs, job.batches));
    p.jobs.splice(p.jobs.indexOf(job), 1);
  },

  'market.browse'(p, m) {
    return { listings: browse(listings, m, listingView) };
  },
  'market.list'(p, m) {
    const item = keyOf(ITEMS, m.item), qty = int(m.qty, 1, MAX_QTY), price = int(m.price, 1, MAX_COINS);
    need(soldBy(listings, p).length < MAX_LISTINGS, 'limit');
    take(p, { [item]: qty });
    const l = { id: newId('l'), seller: p, item, qty, price, endsAt: now + LISTING_MS };
    listings.set(l.id, l);
    return { listing: listingView(l) };
  },
  'market.reprice'(p, m) {
    const price = int(m.price, 1, MAX_COINS), l = find(listings, m.listing);
    need(l.seller === p, 'forbidden');
    l.price = price;
    return { listing: listingView(l) };
  },
  'market.cancel'(p, m) {
    const l = find(listings, m.listing);
    need(l.seller === p, 'forbidden');
    store(p, { [l.item]: l.qty });
    listings.delete(l.id);
  },
  'market.buy'(p, m) {
    const count = int(m.qty, 1, MAX_QTY), quoted = int(m.price, 1, MAX_COINS), l = find(listings, m.listing);
    need(l.seller !== p, 'forbidden');
    need(quoted === l.price, 'price_changed');
    need(count <= l.qty, 'not_enough_stock');
    const cost = l.price * count, goods = { [l.item]: count };
    needRoom(p, goods);
    pay(p, cost);
    store(p, goods);
    l.qty -= count;
    if (l.qty === 0) listings.delete(l.id);
    post(l.seller, 'sale', afterTax(cost), {}, l.id);
  },

  'auction.browse'(p, m) {
    return { auctions: browse(auctions, m, auctionView) };
  },
  'auction.open'(p, m) {
    const item = keyOf(ITEMS, m.item), qty = int(m.qty, 1, MAX_QTY), start = int(m.start, 1, MAX_COINS);
    const reserve = m.reserve === undefined ? start : int(m.reserve, start, MAX_COINS);
    need(soldBy(auctions, p).length < MAX_AUCTIONS, 'limit');
    take(p, { [item]: qty });
    const a = { id: newId('a'), seller: p, item, qty, start, reserve, bid: 0, bidder: null, endsAt: now + AUCTION_MS };
    auctions.set(a.id, a);
    return { auction: auctionView(a) };
  },
  'auction.bid'(p, m) {
    const amount = int(m.amount, 1, MAX_COINS), a = find(auctions, m.auction);
    need(a.seller !== p, 'forbidden');
    need(amount >= minBid(a), 'bid_too_low');
    pay(p, amount);
    if (a.bidder) post(a.bidder, 'outbid', a.bid, {}, a.id);
    a.bid = amount;
    a.bidder = p;
    a.endsAt = Math.max(a.endsAt, now + LAST_CALL_MS);
    push(a.seller, 'bid', { auction: auctionView(a) });
    return { auction: auctionView(a) };
  },

  gift(p, m) {
    const to = find(players, m.to);
    const coins = m.coins === undefined ? 0 : int(m.coins, 0, MAX_COINS);
    const bare = m.item === undefined && m.qty === undefined;
    const parcel = bare ? {} : { [keyOf(ITEMS, m.item)]: int(m.qty, 1, MAX_QTY) };
    need(coins > 0 || !bare, 'bad_request');
    need(to !== p, 'forbidden');
    need(!to.blocked.has(p.id), 'blocked');
    need([...to.mail.values()].filter((letter) => letter.kind === 'gift').length < MAX_GIFTS, 'mailbox_full');
    needCoins(p, coins);
    take(p, parcel);
    pay(p, coins);
    post(to, 'gift', coins, parcel, p.id);
  },
  'mail.list'(p) {
    return { mail: [...p.mail.values()].slice(0, PAGE) };
  },
  'mail.claim'(p, m) {
    const letter = find(p.mail, m.letter);
    store(p, letter.items);
    p.coins += letter.coins;
    p.mail.delete(letter.id);
  },

  'coop.create'(p, m) {
    const name = label(m.name);
    need(!p.coop, 'in_coop');
    need(![...coops.values()].some((c) => c.name.toLowerCase() === name.toLowerCase()), 'name_taken');
    pay(p, COOP_COST);
    p.coop = { id: newId('c'), name, fund: 0, members: new Map([[p, 'leader']]), invites: new Set() };
    coops.set(p.coop.id, p.coop);
    return { coop: coopView(p.coop) };
  },
  'coop.info'(p) {
    return { coop: coopView(coopOf(p, 'member')) };
  },
  'coop.invite'(p, m) {
    const c = coopOf(p, 'steward'), guest = find(players, m.player);
    need(guest.coop !== c, 'in_coop');
    need(!guest.blocked.has(p.id), 'blocked');
    need(!c.invites.has(guest), 'already_invited');
    c.invites.add(guest);
    push(guest, 'invite', { coop: c.id, name: c.name, by: p.id });
  },
  'coop.join'(p, m) {
    const c = find(coops, m.coop);
    need(!p.coop, 'in_coop');
    need(c.invites.has(p), 'not_invited');
    need(c.members.size < COOP_SIZE, 'coop_full');
    c.invites.delete(p);
    c.members.set(p, 'member');
    p.coop = c;
    announce(c);
    return { coop: coopView(c) };
  },
  'coop.leave'(p) {
    const c = coopOf(p, 'member'), wasLeader = c.members.get(p) === 'leader';
    dropMember(c, p);
    if (c.members.size === 0) {
      coops.delete(c.id);
      if (c.fund > 0) post(p, 'refund', c.fund, {}, c.id);
    } else if (wasLeader) {
      c.members.set([...c.members.keys()][0], 'leader');
    }
    announce(c);
  },
  'coop.kick'(p, m) {
    const c = coopOf(p, 'steward'), target = find(players, m.player);
    need(target.coop === c, 'not_found');
    need(RANK[c.members.get(p)] > RANK[c.members.get(target)], 'forbidden');
    dropMember(c, target);
    push(target, 'kicked', { coop: c.id });
    announce(c);
  },
  'coop.role'(p, m) {
    const c = coopOf(p, 'leader'), role = keyOf(RANK, m.role), target = find(players, m.player);
    need(c.members.has(target), 'not_found');
    need(target !== p, 'forbidden');
    c.members.set(target, role);
    if (role === 'leader') c.members.set(p, 'steward');
    announce(c);
  },
  'coop.deposit'(p, m) {
    const c = coopOf(p, 'member'), given = int(m.coins, 1, MAX_COINS);
    pay(p, given);
    c.fund += given;
    announce(c);
  },
  'coop.withdraw'(p, m) {
    const c = coopOf(p, 'steward'), coins = int(m.coins, 1, MAX_COINS);
    const drawn = p.drawDay === today() ? p.drawn : 0;
    need(coins <= c.fund, 'not_enough_coins');
    need(drawn + coins <= DAILY_DRAW, 'limit');
    p.drawDay = today();
    p.drawn = drawn + coins;
    c.fund -= coins;
    p.coins += coins;
    announce(c);
  },

  chat(p, m) {
    const text = line(m.text);
    let audience;
    if (m.channel === 'town') {
      audience = [...wss.clients].map((ws) => ws.player).filter(Boolean);
    } else if (m.channel === 'coop') {
      audience = [...coopOf(p, 'member').members.keys()];
    } else {
      need(m.channel === 'whisper', 'bad_request');
      const to = find(players, m.to);
      need(to !== p, 'forbidden');
      need(!to.blocked.has(p.id), 'blocked');
      need(to.ws, 'offline');
      audience = [p, to];
    }
    checkVoice(p);
    const said = { channel: m.channel, from: p.id, name: p.name, text };
    for (const listener of audience) if (!listener.blocked.has(p.id)) push(listener, 'chat', said);
  },
  block(p, m) {
    const other = find(players, m.player);
    need(typeof m.on === 'boolean', 'bad_request');
    need(other !== p, 'forbidden');
    need(!m.on || p.blocked.has(other.id) || p.blocked.size < MAX_BLOCKS, 'limit');
    if (m.on) p.blocked.add(other.id);
    else p.blocked.delete(other.id);
  },
};

function parse(data, isBinary) {
  try {
    const m = isBinary ? null : JSON.parse(data.toString());
    return m !== null && typeof m === 'object' && !Array.isArray(m) ? m : {};
  } catch {
    return {};
  }
}
function run(ws, m) {
  if (now - ws.windowAt >= 1000) Object.assign(ws, { windowAt: now, used: 0 });
  need(++ws.used <= REQUESTS_PER_SECOND, 'rate_limited');
  need(typeof m.op === 'string', 'bad_request');
  if (Object.hasOwn(entryOps, m.op)) {
    need(!ws.player, 'already_logged_in');
    return entryOps[m.op](ws, m);
  }
  need(Object.hasOwn(ops, m.op), 'unknown_op');
  need(ws.player, 'not_logged_in');
  return ops[m.op](ws.player, m);
}
function onMessage(ws, data, isBinary) {
  if (ws.readyState !== ws.OPEN) return;
  settle();
  const m = parse(data, isBinary);
  const ref = typeof m.ref === 'string' || Number.isFinite(m.ref) ? m.ref : null;
  try {
    const result = run(ws, m);
    send(ws, { ev: 'ok', ref, op: m.op, now, day: today(), ...result, you: ownView(ws.player) });
  } catch (err) {
    if (!(err instanceof Refusal)) console.error(err);
    send(ws, { ev: 'error', ref, code: err instanceof Refusal ? err.message : 'internal' });
  }
}

const server = http.createServer((req, res) => {
  res.writeHead(req.url === '/' ? 200 : 404, { 'content-type': 'text/plain' });
  res.end(req.url === '/' ? 'Harvest Town\n' : 'not found\n');
});
const wss = new WebSocketServer({ server, path: '/ws', maxPayload: 4096 });
wss.on('connection', (ws) => {
  settle();
  Object.assign(ws, { player: null, windowAt: 0, used: 0 });
  ws.on('message', (data, isBinary) => onMessage(ws, data, isBinary));
  ws.on('error', () => {});
  ws.on('close', () => {
    if (ws.player) ws.player.ws = null;
  });
  send(ws, { ev: 'hello', version: 1, now, day: today(), dayEndsAt: bootedAt + today() * DAY_MS });
});
setInterval(settle, 200);
server.listen(Number(process.env.PORT) || 0, '127.0.0.1', () => {
  console.log(`listening on http://127.0.0.1:${server.address().port}`);
});
