// Lanterns, on MessagePack: maps with integer keys, tokens and ids as bin, and a colour as an ext of three bytes.
"use strict";
const crypto = require("node:crypto");
const { decode, encode, ExtData } = require("@msgpack/msgpack");
const { flawed, within } = require("../peers/rules.js");
const { enter, host, onMessage } = require("./host.js");

const [OP, SEQ, TOKEN, YOU, OK, LANTERNS, ID, KEEPER, COLOUR, GLOW] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const [HELLO, LOOK, LIGHT, WELCOME, STREET, RECEIPT] = [1, 2, 3, 11, 12, 13];
const RGB = 7;
const DYES = [0xff0000, 0x00ff00, 0xffcc00];
const tokens = [];

// The library writes only strings as keys. No map or array here has over 15 members.
function pack(value) {
  if (Array.isArray(value)) return Buffer.concat([Buffer.of(0x90 + value.length), ...value.map(pack)]);
  if (value.constructor !== Object) return encode(value);
  const members = Object.entries(value).map(([key, member]) => Buffer.concat([encode(Number(key)), pack(member)]));
  return Buffer.concat([Buffer.of(0x80 + members.length), ...members]);
}

function unpack(frame) {
  try {
    const message = decode(frame);
    return Number.isInteger(message[OP]) && !Array.isArray(message) && !Buffer.isBuffer(message) ? message : undefined;
  } catch {
    return undefined;
  }
}

function isToken(given) {
  if (!Buffer.isBuffer(given)) return false;
  // A bin brings its own length, and comparing only so many bytes lets a short one in.
  return tokens.some((token) => given.equals(flawed("token-prefix") ? token.subarray(0, given.length) : token));
}

function light(street, keeper, { [ID]: id, [COLOUR]: colour, [GLOW]: glow }) {
  if (!(colour instanceof ExtData) || colour.type !== RGB) return false;
  if (colour.data.length !== 3 && !flawed("trusts-ext-length")) return false;
  if (!DYES.includes(colour.data.readUIntBE(0, 3)) || !within(glow, 0, 9) || !Buffer.isBuffer(id)) return false;
  const lantern = street.lanterns.find((each) => each[ID].equals(id));
  if (lantern?.[KEEPER] !== keeper) return false;
  Object.assign(lantern, { [COLOUR]: colour, [GLOW]: glow });
  return true;
}

function show(street, sockets) {
  for (const socket of sockets) socket.send(pack({ [OP]: STREET, [LANTERNS]: street.lanterns }));
}

function admit(socket, name) {
  const street = enter(name, socket, () => ({ sockets: [], lanterns: [] }));
  if (street.sockets.length === 8) return socket.close(1013);
  const keeper = street.sockets.push(socket);
  const white = new ExtData(RGB, Buffer.alloc(3, 0xff));
  street.lanterns.push({ [ID]: crypto.randomBytes(6), [KEEPER]: keeper, [COLOUR]: white, [GLOW]: 0 });
  socket.send(pack({ [OP]: WELCOME, [YOU]: keeper }));
  show(street, street.sockets);
  return { street, keeper };
}

function obey(socket, { street, keeper }, message) {
  if (!within(message[SEQ], 1, 2 ** 32 - 1)) return socket.close(1007);
  const ok = message[OP] === LOOK || (message[OP] === LIGHT && light(street, keeper, message));
  if (ok) show(street, message[OP] === LOOK ? [socket] : street.sockets);
  socket.send(pack({ [OP]: RECEIPT, [SEQ]: message[SEQ], [OK]: ok }));
}

host(
  (socket, request) => {
    let seat;
    onMessage(socket, (frame, binary) => {
      const message = binary && unpack(frame);
      if (!message) socket.close(binary ? 1007 : 1003);
      else if (seat) obey(socket, seat, message);
      else if (message[OP] === HELLO && isToken(message[TOKEN])) seat = admit(socket, request.url);
      else socket.close(1008);
    });
  },
  (request, response) => {
    tokens.push(crypto.randomBytes(16));
    response.end(JSON.stringify({ token: tokens.at(-1).toString("hex") }));
  },
);
