// More sound variants, by an author who had not seen the oracles: node ../variant.js emberhold NAME
'use strict';

module.exports = {
  // A distant TCP gateway stands in front: jittery latency each way, with bytes regrouped into 1,200-byte writes.
  fir: [
    [
      "server.listen(Number(process.env.PORT ?? 0), '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`));",
      `const net = require('net');
const { setTimeout: sleep } = require('timers/promises');
async function relay(from, to) {
  from.on('error', () => {});
  from.on('close', () => setTimeout(() => to.destroy(), 2000));
  from.setTimeout(60000, () => from.destroy());
  try {
    for await (const bytes of from.iterator({ destroyOnReturn: false })) {
      await sleep(crypto.randomInt(12, 35));
      for (let at = 0; at < bytes.length; at += 1200) await new Promise((done) => to.write(bytes.subarray(at, at + 1200), done));
    }
  } catch { /* a reset ends the stream too */ }
  to.end();
}
const LINK = { allowHalfOpen: true, noDelay: true };
const gateway = net.createServer(LINK, (client) => {
  const upstream = net.connect({ ...LINK, host: '127.0.0.1', port: server.address().port });
  relay(client, upstream);
  relay(upstream, client);
});
server.listen(0, '127.0.0.1', () => {
  gateway.listen(Number(process.env.PORT ?? 0), '127.0.0.1', () => console.log('listening on http://127.0.0.1:' + gateway.address().port));
});`,
    ],
  ],

  // UUIDs for ids and prefixed tokens; a greeting with a connection id on connect, and system lines in global chat.
  ginkgo: [
    [
      `const counters = { p: 0, r: 0, t: 0, m: 0 };
const nextId = (k) => k + ++counters[k];`,
      'const nextId = () => crypto.randomUUID();',
    ],
    ["crypto.randomBytes(16).toString('hex')", "'emb_guest_' + crypto.randomBytes(32).toString('base64url')"],
    [
      "  ws.on('error', () => ws.terminate());",
      `  ws.on('error', () => ws.terminate());
  write(ws, { type: 'hello', protocol: 1, connectionId: crypto.randomUUID(), loginWithinMs: 10000 });`,
    ],
    [
      'unreadMail: db.inbox(id).length });',
      `unreadMail: db.inbox(id).length });
    announce([p], 'Welcome to Emberhold, ' + p.name + '! Staff will never ask for your token or password.');`,
    ],
    [
      '// ---- sessions',
      `const announce = (players, text) => broadcast(players, 'chatMessage', { channel: 'global', from: 'system', name: '[System]', text });
const TIPS = ['Potions heal 30 HP.', 'Check both offers before you accept a trade.', 'Mail costs 1 gold in postage.'];
setInterval(() => announce(online.values(), 'Tip: ' + TIPS[crypto.randomInt(TIPS.length)]), 7000);

// ---- sessions`,
    ],
  ],

  // Pushes state unasked: the true bag or positions after a refusal, world keyframes, and room lists to the lobby.
  hazel: [
    [
      'request: msg.type.slice(0, 32) });',
      `request: msg.type.slice(0, 32) });
      if (conn.player && !conn.player.gone) resync(conn.player, msg.type);`,
    ],
    [
      '// ---- sessions',
      `const PREDICTED_BAG = new Set(['buy', 'sell', 'equip', 'unequip', 'useItem', 'sendMail']);
function resync(p, refused) {
  if (PREDICTED_BAG.has(refused)) syncBag(p);
  if (refused === 'move' && p.room?.state === 'playing') send(p, 'worldState', { players: p.room.members.map(avatar) });
}
let listed = '';
setInterval(() => {
  for (const room of rooms.values()) room.dirty = true;
  const listing = [...rooms.values()].slice(-50).map((r) => [r.id, r.state, r.members.length]).join();
  if (listing === listed) return;
  listed = listing;
  for (const p of online.values()) if (!p.room) handlers.get('listRooms')(p);
}, 1000);

// ---- sessions`,
    ],
  ],

  // A login queue and a slow, uneven database; each connection's messages are handled strictly one after another.
  juniper: [
    ['setTimeout(r, 3)', 'setTimeout(r, crypto.randomInt(25, 110))'],
    [
      '  conn.accountId = id;',
      `  conn.accountId = id;
  write(conn.ws, { type: 'loginQueue', position: ++waiting, etaMs: ADMISSION_MS });
  await new Promise((r) => setTimeout(r, ADMISSION_MS));
  waiting--;
  if (conn.ws.readyState !== conn.ws.OPEN) return;`,
    ],
    ['// ---- sessions', '// ---- sessions\nconst ADMISSION_MS = 400;\nlet waiting = 0;'],
    ["if (!conn.player) ws.close(4000", "if (!conn.accountId) ws.close(4000"],
    ['budget: bucket(100, 50) };', 'budget: bucket(100, 50), turn: Promise.resolve() };'],
    ['    dispatch(conn, msg).catch(', '    conn.turn = conn.turn.then(() => dispatch(conn, msg)).catch('],
    // Messages received before a disconnect are still handled before the logout.
    [
      'if (conn.accountId) exclusive(conn.accountId, () => conn.player && logout(conn.player));',
      'conn.turn.then(() => conn.accountId && exclusive(conn.accountId, () => conn.player && logout(conn.player)));',
    ],
  ],

  // Offers compression, fragments long messages, stamps each with metadata, and pings often to measure latency.
  larch: [
    [
      'maxPayload: 4096 }',
      'maxPayload: 4096,\n  perMessageDeflate: { threshold: 256, serverNoContextTakeover: true, clientNoContextTakeover: true } }',
    ],
    [
      '  ws.send(JSON.stringify(msg));',
      `  const meta = { eventId: crypto.randomUUID(), sentAt: new Date().toISOString(), shard: 'arena-2' };
  const { type, ...body } = msg;
  const bytes = Buffer.from(JSON.stringify({ meta, ...body, type }) + '\\n');
  for (let at = 0; at < bytes.length; at += FRAME_BYTES) {
    ws.send(bytes.subarray(at, at + FRAME_BYTES), { binary: false, fin: at + FRAME_BYTES >= bytes.length });
  }`,
    ],
    ['function write(ws, msg) {', 'const FRAME_BYTES = 512;\nfunction write(ws, msg) {'],
    [
      "  ws.on('pong', () => { ws.isAlive = true; });",
      `  let probedAt = null;
  const probe = setInterval(() => { probedAt = Date.now(); ws.ping('rtt'); }, 2000);
  ws.on('close', () => clearInterval(probe));
  ws.on('pong', (data) => {
    ws.isAlive = true;
    if (probedAt === null || String(data) !== 'rtt') return;
    if (conn.player) write(ws, { type: 'latency', ms: Date.now() - probedAt });
    probedAt = null;
  });`,
    ],
  ],
};
