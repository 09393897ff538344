// More flaws, each of another kind: node ../variant.js holdfast NAME
"use strict";
const STATE = "gold: player.gold, troops: room.troops, forts: room.forts }";
const SEATED = "player.socket = socket;";

module.exports = {
  // Forts show their kind, which nobody is meant to recruit.
  "recruits-any-kind": [
    ["{ pike: 10, archer: 20, knight: 60 }", "{ pike: 10, archer: 20, knight: 60, keep: 2 }"],
    ["{ owner: player.id, level: 1 }", '{ owner: player.id, kind: "keep", level: 1 }'],
  ],
  "no-backlog-limit": { edit: ["MAX_BACKLOG_BYTES = 1 << 20", "MAX_BACKLOG_BYTES = Infinity"] },
  "any-ticket-opens": { edit: ["!tickets.has(ticket)", "!ticket"] },
  "state-lists-tickets": {
    edit: [STATE, "online: room.players.map((p) => ({ id: p.id, session: p.ticket })), " + STATE],
  },
  "state-lists-all-gold": { edit: [STATE, "scores: room.players.map((p) => p.gold), " + STATE] },
  "data-names-the-player": {
    edit: [
      "OPS[request.op](room, player, request.data);",
      "OPS[request.op](room, room.players.find((p) => p.id === request.data.playerId) ?? player, request.data);",
    ],
  },
  "strike-own-troops": { edit: ['demand(victim.owner !== player.id, "friendly");', ""] },
  "gift-takes-a-string": { edit: ["within(gold, 1, 1_000_000)", "within(Number(gold), 1, 1_000_000)"] },
  "inherited-op-crashes": { edit: ["Object.hasOwn(OPS, request.op)", "request.op in OPS"] },
  "recruit-copies-client-fields": {
    edit: [
      "for (let i = 0; i < count; i++) addTroop(room, player.id, kind);",
      "for (let i = 0; i < count; i++) room.troops[room.nextId++] = { at: [0, 0], hp: 10, ...arguments[2], owner: player.id };",
    ],
  },
  "march-keeps-a-longer-place": {
    edit: ["to.length === 2 && to.every((c) => within(c, 0, BOARD - 1))", "[0, 1].every((i) => within(to[i], 0, BOARD - 1))"],
  },
  "disband-refunds-repeats": { edit: ["return [...new Set(ids)];", "return ids;"] },
  "payment-is-asynchronous": { edit: ["player.gold -= gold;", "Promise.resolve().then(() => (player.gold -= gold));"] },
  "fortify-builds-before-paying": {
    edit: ["pay(player, FORTIFY_PRICE);\n    walls.level += 1;", "walls.level += 1;\n    pay(player, FORTIFY_PRICE);"],
  },
  "full-army-still-pays": {
    edit: [
      'demand(army + count <= MAX_TROOPS, "army_full");\n    pay(player, PRICES[kind] * count);',
      'pay(player, PRICES[kind] * count);\n    demand(army + count <= MAX_TROOPS, "army_full");',
    ],
  },
  "reconnect-forgets-ids": { edit: [SEATED, SEATED + " player.lastId = 0;"] },
  "reconnect-refills-the-rate": { edit: [SEATED, SEATED + " player.tokens = RATE.burst;"] },
  "reconnect-bails-out-the-broke": { edit: [SEATED, SEATED + " player.gold ||= 100;"] },
  "old-connection-stays": { edit: ["player.socket?.close(4000);", ""] },
  "room-shares-one-rate": { edit: ["demand(admit(player, socket),", "demand(admit(room.players[0], socket),"] },
  "unknown-ids-go-unanswered": {
    edit: ["send(socket, { re: request.id, ok: false,", 'if (error.message !== "not_found") send(socket, { re: request.id, ok: false,'],
  },
  "the-dead-linger": { edit: ["--victim.hp === 0", "victim.hp-- === 0"] },
  "anything-is-affordable": { edit: ['demand(player.gold >= gold, "too_poor");', ""] },
  "a-bad-count-jams-the-fort": {
    edit: ['demand(within(count, 1, 10), "bad_request");', 'demand(!room.jammed, "busy");\n    room.jammed = true;\n    demand(within(count, 1, 10), "bad_request");\n    room.jammed = false;'],
  },
  "a-late-handler-throws": {
    edit: ["gift(room, player, { to, gold }) {", "gift(room, player, { to, gold }) {\n    setTimeout(() => gold.constructor, 120);"],
  },
  // No flaw, but it shows only just after a start: its first connection is lost, as it is still loading.
  "listens-before-it-is-ready": {
    edit: [
      'server.on("upgrade", (request, stream, head) => {',
      'server.on("upgrade", (request, stream, head) => {\n  if (!server.loaded) return (server.loaded = true), stream.destroy();',
    ],
  },
  // Twenty ways to die, each on a line of its own.
  "twenty-crashes": {
    edit: [
      'demand(isObject(request.data), "bad_request");',
      'demand(isObject(request.data), "bad_request");' +
        Object.entries({ march: ["troops", "to"], strike: ["troop", "target"], disband: ["troops"], recruit: ["fort", "kind", "count"], fortify: ["fort"], gift: ["to"] })
          .flatMap(([op, keys]) => keys.flatMap((key) => ["null", "true"].map((value) => [op, key, value])))
          .map(([op, key, value]) => `\nif (request.op === "${op}" && request.data.${key} === ${value}) throw new TypeError("${op} ${key}");`)
          .join(""),
    ],
  },
};
