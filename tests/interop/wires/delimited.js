// Caravan, on delimited text: MOVE|7|c2|10|4 one way, and the other way a frame of all the lines that a command caused.
"use strict";
const { flawed, lookUp, within } = require("../peers/rules.js");
const { enter, host, onMessage } = require("./host.js");

const PRICES = { mule: 15, camel: 40 };
const SIZE = 32;

function integer(field) {
  // parseInt stops at the first character that it does not like, so "5abc" and "5.5" are 5.
  if (flawed("parse-int")) return parseInt(field, 10);
  return /^-?\d{1,10}$/.test(field) ? Number(field) : NaN;
}

function isName(field) {
  // The format has no quoting, so a separator in a name would begin a field, a beast or a line in everybody's state.
  if (flawed("separator-in-name")) return within(field.length, 1, 12);
  return within(field.length, 1, 12) && !/[,;\n]/.test(field);
}

// Each has its number of fields, and returns why it refuses, if it does.
const COMMANDS = {
  LOOK: { fields: 0, run() {} },
  MOVE: {
    fields: 3,
    run(desert, trader, [id, ...place]) {
      const beast = desert.beasts.get(id);
      const [x, y] = place.map(integer);
      if (!beast || !within(x, 0, SIZE - 1) || !within(y, 0, SIZE - 1)) return "invalid";
      if (beast.owner !== trader.id && !flawed("move-any-beast")) return "not_yours";
      Object.assign(beast, { x, y });
    },
  },
  NAME: {
    fields: 2,
    run(desert, trader, [id, name]) {
      const beast = desert.beasts.get(id);
      if (!isName(name) || !beast) return "invalid";
      if (beast.owner !== trader.id) return "not_yours";
      beast.name = name;
    },
  },
  BUY: {
    fields: 2,
    run(desert, trader, [kind, howMany]) {
      const price = lookUp(PRICES, kind);
      const count = integer(howMany);
      if (!price || !within(count, 1, 3)) return "invalid";
      if (trader.silver < price * (flawed("price-of-one") ? 1 : count)) return "too_poor";
      trader.silver -= price * count;
      for (let bought = 0; bought < count; bought++) addBeast(desert, trader, kind);
      for (const each of desert.traders) each.lines.push(`NEWS|${trader.id}|${kind}|${count}`);
    },
  },
};

function addBeast(desert, trader, kind) {
  desert.beasts.set(`b${++desert.lastId}`, { owner: trader.id, x: 16, y: 16, name: kind });
}

function show(desert, traders) {
  const beasts = [...desert.beasts].map(([id, { owner, x, y, name }]) => [id, owner, x, y, name].join(","));
  for (const trader of traders) trader.lines.push(`STATE|${trader.silver}|${beasts.join(";")}`);
}

function flush(desert) {
  for (const { socket, lines } of desert.traders) {
    if (lines.length > 0) socket.send(lines.splice(0).join("\n"));
  }
}

function obey(desert, trader, text) {
  const [verb, number, ...fields] = text.split("|");
  const seq = integer(number);
  if (!within(seq, 1, 2 ** 31 - 1)) return trader.socket.close(1007);
  const command = lookUp(COMMANDS, verb);
  const whole = fields.length === command?.fields || (command && flawed("counts-no-fields"));
  const refusal = whole ? command.run(desert, trader, fields) : "unknown";
  if (!refusal) show(desert, verb === "LOOK" ? [trader] : desert.traders);
  trader.lines.push(refusal ? `NO|${seq}|${refusal}` : `OK|${seq}`);
  flush(desert);
}

host((socket, request) => {
  const desert = enter(request.url, socket, () => ({ traders: new Set(), beasts: new Map(), lastId: 0 }));
  const id = `t${++desert.lastId}`;
  const trader = { id, socket, silver: 100, lines: ["MOTD|Mind the dunes", `YOU|${id}`] };
  desert.traders.add(trader);
  for (const kind of Object.keys(PRICES)) addBeast(desert, trader, kind);
  socket.on("close", () => desert.traders.delete(trader));
  onMessage(socket, (frame, binary) => (binary ? socket.close(1003) : obey(desert, trader, frame.toString())));
  show(desert, desert.traders);
  flush(desert);
});
