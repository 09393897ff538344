// Hooks that read a Colyseus room, 0.14 or later, with the decoders of the game's own installation.
"use strict";
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");

const JOIN_ROOM = 10;
const ERROR = 11;
const LEAVE_ROOM = 12;
const ROOM_DATA = 13;
const ROOM_STATE = 14;
const ROOM_STATE_PATCH = 15;
const ROOM_DATA_SCHEMA = 16;
const ROOM_DATA_BYTES = 17;
// From 0.18, the first byte's high bits announce fields that come before the body.
const CODE_BITS = 0x1f;
const TIMED = { bit: 0x80, bytes: 8 };
const NUMBERED = { bit: 0x40, bytes: 2 };

/** @typedef {{ offset: number }} Cursor */

/**
 * What a connection learnt from JOIN_ROOM.
 * @typedef {object} Room
 * @property {string} serializer
 * @property {boolean} flagged Whether a frame's first byte may carry flags.
 * @property {any} [decoder] A Decoder. Before version 3 of the schema package, the state decodes into itself.
 */

/** @type {any} */
let schema;
/** @type {(bytes: Buffer) => unknown} */
let unpack;
/** @type {Map<string, any>} */
const reflected = new Map();

/** @type {(name: string, files: string[]) => string | undefined} */
function resolve(name, files) {
  for (const file of files) {
    try {
      return createRequire(file).resolve(name);
    } catch {
      continue;
    }
  }
  return undefined;
}

/**
 * Those of the package that holds this file. Not every package exports its package.json.
 * @type {(file: string) => object}
 */
function dependenciesOf(file) {
  const folder = path.dirname(file);
  if (folder === file) return {};
  const manifest = path.join(folder, "package.json");
  return (fs.existsSync(manifest) && require(manifest).dependencies) || dependenciesOf(folder);
}

/** @param {Record<string, any>} options */
function start({ game = "." }) {
  const folder = path.resolve(game);
  // pnpm shows a package only to those that depend on it, so look from the framework's packages too.
  const places = [path.join(folder, "package.json")];
  for (const name of ["colyseus.js", "@colyseus/sdk", "colyseus", "@colyseus/core"]) {
    const found = resolve(name, places);
    if (found) places.unshift(found);
  }
  const load = (/** @type {string[]} */ ...names) => {
    const found = names.map((name) => resolve(name, places)).find(Boolean);
    if (found) return require(found);
    throw new Error(
      `${names.join(" or ")} is not installed for ${folder}. Install the game's packages, and give the server's ` +
        'folder, from the profile\'s, in [define]: game = "../server"',
    );
  };
  schema = load("@colyseus/schema");
  // Colyseus changed its library in 0.15, 0.16 and 0.18, and other packages may have brought the rest.
  const libraries = ["msgpackr", "@colyseus/msgpackr", "notepack.io"];
  const declared = libraries.find((name) => name in dependenciesOf(places[0]));
  const msgpack = declared ? load(declared) : load(...libraries);
  unpack = msgpack.unpack ?? msgpack.decode;
}

/** @type {(frame: Buffer, cursor: Cursor) => string} */
function shortText(frame, cursor) {
  const begin = cursor.offset + 1;
  cursor.offset = begin + frame[cursor.offset];
  return frame.toString("utf8", begin, cursor.offset);
}

/** @param {Buffer} reflection */
function newDecoder(reflection) {
  const reflect = () => schema.Reflection.decode(reflection, { offset: 0 });
  if (!schema.Decoder) return reflect();
  // From version 3 on, the package never frees the classes that it makes, so connections share them.
  const key = reflection.toString("latin1");
  if (!reflected.has(key)) reflected.set(key, reflect());
  const { state, context } = reflected.get(key);
  return new schema.Decoder(new state.constructor(), context);
}

/**
 * The layout is told from the frame, so it does not matter which of the framework's packages the folder holds.
 * @type {(frame: Buffer, cursor: Cursor) => Room}
 */
function join(frame, cursor) {
  let serializer = shortText(frame, cursor);
  // From 0.15, a reconnection token comes first.
  if (!["schema", "none", "fossil-delta"].includes(serializer)) serializer = shortText(frame, cursor);
  // From 0.18, the reflection has a length before it, and sections after it. No reflection begins as a length does.
  const next = frame[cursor.offset];
  const flagged = next < 0x80 || (next >= 0xcc && next <= 0xce);
  const length = flagged ? schema.decode.number(frame, cursor) : frame.length - cursor.offset;
  if (serializer !== "schema" || length === 0) return { serializer, flagged };
  return { serializer, flagged, decoder: newDecoder(frame.subarray(cursor.offset, cursor.offset + length)) };
}

/** @param {Room | undefined} room */
function decoderOf(room) {
  if (room?.decoder) return room.decoder;
  throw new Error(`the room sent state, but no schema when it was joined (serializer: ${room?.serializer})`);
}

/**
 * Bytes as Foulplay's own MessagePack reader spells them.
 * @type {(value: any) => unknown}
 */
function spell(value) {
  if (value instanceof Uint8Array) return { $bin: Buffer.from(value).toString("hex") };
  if (value instanceof ArrayBuffer) return spell(new Uint8Array(value));
  if (Array.isArray(value)) return value.map(spell);
  if (value?.constructor === Date) return value;
  if (typeof value !== "object" || value === null) return value ?? null;
  const members = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(members.map(([key, member]) => [key, spell(member)]));
}

/** @type {(frame: Buffer, connection: import("./index.js").Connection) => unknown[]} */
function decode(frame, connection) {
  /** @type {Room | undefined} */
  const room = connection.state.colyseus;
  const read = schema.decode;
  const cursor = { offset: 1 };
  const code = room?.flagged ? frame[0] & CODE_BITS : frame[0];
  for (const { bit, bytes } of [TIMED, NUMBERED]) cursor.offset += room?.flagged && frame[0] & bit ? bytes : 0;

  switch (code) {
    case JOIN_ROOM:
      connection.state.colyseus = join(frame, cursor);
      return [{ joined: { serializer: connection.state.colyseus.serializer } }];
    case ERROR:
      return [{ error: { code: read.number(frame, cursor), message: read.string(frame, cursor) } }];
    case LEAVE_ROOM:
      return [{ left: true }];
    case ROOM_STATE:
    case ROOM_STATE_PATCH: {
      // A room that takes inputs sends the time with an empty patch on every tick.
      if (code === ROOM_STATE_PATCH && cursor.offset >= frame.length) return [];
      const decoder = decoderOf(room);
      // A second whole state replaces the first, and only this method drops what it lacks.
      const again = code === ROOM_STATE && schema.Decoder && decoder.decodeResync && decoder.root.refs.size > 1;
      decoder[again ? "decodeResync" : "decode"](frame, cursor);
      return [{ state: (schema.Decoder ? decoder.state : decoder).toJSON() }];
    }
    case ROOM_DATA:
    case ROOM_DATA_BYTES: {
      const type = read.stringCheck(frame, cursor) ? read.string(frame, cursor) : read.number(frame, cursor);
      const body = frame.subarray(cursor.offset);
      if (code === ROOM_DATA_BYTES) return [[type, spell(body)]];
      return [body.length > 0 ? [type, spell(unpack(body))] : [type]];
    }
    case ROOM_DATA_SCHEMA: {
      const type = read.number(frame, cursor);
      const Message = decoderOf(room).constructor._context?.get(type);
      if (!Message) break;
      const message = new Message();
      message.decode(frame, cursor);
      return [{ schema: { type, fields: message.toJSON() } }];
    }
  }
  return [{ other: { code, bytes: frame.toString("hex", 1) } }];
}

module.exports = { start, decode };
