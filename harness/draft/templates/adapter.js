// The skeleton of an adapter. It shows each frame as its first byte and the rest in hexadecimal. Put the game's own
// decoder and encoder in `unpack` and `pack`, and then give the profile its commands and state.
"use strict";
const { serve } = require("foulplay-adapter");

const BINARY = true;

/** @param {Buffer | string} frame */
function unpack(frame) {
  const bytes = Buffer.from(frame);
  return { kind: bytes[0], rest: bytes.toString("hex", 1) };
}

/** @param {{ kind: number, rest: string }} message */
function pack({ kind, rest }) {
  const bytes = Buffer.concat([Buffer.of(kind), Buffer.from(rest, "hex")]);
  return BINARY ? bytes : bytes.toString();
}

serve({ binary: BINARY, decode: (frame) => [unpack(frame)], encode: pack, readback: unpack });
