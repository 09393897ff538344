// What only a swarm brings out: node ../variant.js holdfast NAME
"use strict";
const ROOMS = "const rooms = new Map();";
const HANDLER = "OPS[request.op](room, player, request.data);";

module.exports = {
  // While many rooms are active, debits are written behind, and so a purchase may be checked against an old balance.
  "busy-debits-lag": [
    [ROOMS, `${ROOMS}
      let isBusy = false;
      const active = new Set();
      setInterval(() => { isBusy = active.size >= 16; active.clear(); }, 250);
      const soon = (work) => (isBusy ? setImmediate(work) : work());`],
    ["  player.gold -= gold;", "  soon(() => { player.gold -= gold; });"],
    [HANDLER, `active.add(room); ${HANDLER}`],
    ['if (request.op !== "ping") broadcast(room);', 'if (request.op !== "ping") soon(() => broadcast(room));'],
    ["send(socket, { re: request.id, ok: true });", "soon(() => send(socket, { re: request.id, ok: true }));"],
  ],
  // With many connected, every fifth command that is obeyed is applied again a moment later.
  "busy-applies-twice": [
    [HANDLER, `${HANDLER}
      if (sockets.clients.size > 40 && (room.obeyed = (room.obeyed ?? 0) + 1) % 5 === 0) setTimeout(() => { try { ${HANDLER} } catch {} }, 20);`],
  ],
  "refuses-most-joins": [
    [ROOMS, `${ROOMS} let logins = 0;`],
    ["  const ticket = crypto.randomUUID();", "if (++logins > 4) return response.writeHead(503).end(); const ticket = crypto.randomUUID();"],
  ],
  "refuses-every-command": [[HANDLER, 'demand(false, "no");']],
  "refuses-most-commands": [[HANDLER, `demand(request.id % 4 === 1, "no"); ${HANDLER}`]],
  freezes: [["  if (isBinary)", "  if (player.lastId >= 3) return;\n  if (isBinary)"]],
  hoards: [
    [ROOMS, `${ROOMS} const kept = [];`],
    [HANDLER, `kept.push(Buffer.alloc(200_000, 1)); ${HANDLER}`],
  ],
};
