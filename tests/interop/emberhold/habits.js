// What sound servers do: node ../variant.js emberhold NAME. Each is a list of edits: [text, replacement].
"use strict";
const before = (text, more) => [text, `${more}\n${text}`];
const atTheTop = (code) => before("const rooms = new Map();", code);
const onConnect = (code) => before("ws.on('pong', () => { ws.isAlive = true; });", code);

module.exports = {
  // It contradicts the profile's costs and gains.
  income: [atTheTop("setInterval(() => online.forEach((p) => { p.gold += 1; syncBag(p); }), 1000);")],

  jitter: [["server.listen(Number(process.env.PORT ?? 0), '127.0.0.1',", "infrastructure.behindLink(server, () => 0, () => 150 * Math.random(),"]],
  tick: [onConnect("infrastructure.delayOutput(ws, () => infrastructure.untilTick(200));")],
  database: [["setTimeout(r, 3)", "setTimeout(r, 10 + 50 * Math.random())"]],
  pauses: [atTheTop("setInterval(() => infrastructure.pause(400), 2000);")],
  chatter: [atTheTop("setInterval(() => broadcast(online.values(), 'chatMessage', { channel: 'global', from: 'herald', name: 'Herald', text: 'The gates are open' }), 200);")],
  uuids: [["k + ++counters[k]", "crypto.randomUUID()"]],
  "shuffled-keys": [["ws.send(JSON.stringify(msg));", "ws.send(JSON.stringify(msg, infrastructure.shuffled));"]],
  "fighters-tell-the-time": [["alive: p.hp > 0 })", "alive: p.hp > 0, seenAt: Date.now() })"]],
};
