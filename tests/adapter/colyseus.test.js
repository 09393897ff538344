// Frames are made by the peers' Colyseus. tests/measure/colyseus-versions covers the older ones.
"use strict";
const { deepEqual, equal, match } = require("node:assert/strict");
const { createRequire } = require("node:module");
const path = require("node:path");
const { test } = require("node:test");
const { launch, opened } = require("./driver.js");

const SOURCE = 'serve(require("foulplay-adapter/colyseus"))';
const game = path.join(__dirname, "../interop/peers");
const fromGame = createRequire(path.join(game, "package.json"));
const { Encoder, Reflection, schema, t: field } = fromGame("@colyseus/schema");
const { pack } = fromGame("msgpackr");

const frame = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const decode = (adapter, bytes, connection = 1) =>
  adapter.ask("decode", { connection, bytes: bytes.toString("base64") });

test("each connection's state is whole after every patch, whichever way JOIN_ROOM is laid out", async (t) => {
  const State = schema({ round: field.number(), scores: field.map("number") });
  const adapter = await opened(t, SOURCE, { game });
  const reflection = Reflection.encode(new Encoder(new State()));
  const joins = [
    frame([10, 6], "schema", reflection),
    frame([10, 5], "token", [6], "schema", reflection),
    frame([10, 5], "token", [6], "schema", [reflection.length], reflection, [9, 1, 0]),
  ];
  for (const [index, join] of joins.entries()) {
    const connection = index + 2;
    const messages = async (...parts) => (await decode(adapter, frame(...parts), connection)).messages;
    const encoder = new Encoder(new State({ round: 1 }));
    encoder.state.scores.set(`own${index}`, 5).set("gone", 1);
    await adapter.ask("open", { connection });
    deepEqual(await messages(join), [{ joined: { serializer: "schema" } }]);
    deepEqual(await messages([14], encoder.encodeAll()), [{ state: encoder.state.toJSON() }]);
    encoder.discardChanges();
    encoder.state.scores.delete("gone");
    const head = join === joins.at(-1) ? [0x80 | 15, ...Buffer.alloc(8, 1)] : [15];
    deepEqual(await messages(head, encoder.encode()), [{ state: { round: 1, scores: { [`own${index}`]: 5 } } }]);
    deepEqual(await messages(head), []);
  }
});

test("messages, errors and other frames", async (t) => {
  const adapter = await opened(t, SOURCE, { game });
  for (const [bytes, message] of [
    [frame([13], pack("hi"), pack({ a: undefined, b: Buffer.of(255) })), ["hi", { a: null, b: { $bin: "ff" } }]],
    [frame([13, 7]), [7]],
    [frame([17], pack("raw"), [1, 2]), ["raw", { $bin: "0102" }]],
    [frame([11, 0xcd, 0xa0, 0x0f], pack("full")), { error: { code: 4000, message: "full" } }],
    [frame([12]), { left: true }],
    [frame([18]), { other: { code: 18, bytes: "" } }],
    [frame([10, 1], "t", [4], "none", [0]), { joined: { serializer: "none" } }],
  ])
    deepEqual(await decode(adapter, bytes), { messages: [message] });
  match((await decode(adapter, frame([14, 128, 1]))).error, /no schema/);
});

test("a folder without Colyseus is named, with the key that changes it", async (t) => {
  const adapter = launch(t, SOURCE);
  adapter.write("hello", { version: 1, options: { game: "nowhere" } });
  equal(await adapter.read(), undefined);
  match((await adapter.end()).errors, /@colyseus\/schema is not installed for \S+nowhere\..* game = /);
});
