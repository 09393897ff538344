"use strict";
const { deepEqual, equal, match } = require("node:assert/strict");
const { test } = require("node:test");
const { launch, opened } = require("./driver.js");

test("hello names what is served", async (t) => {
  const adapter = launch(t, "serve({ binary: true, encode() {}, reduce() {}, named: { free() {} } })");
  deepEqual(await adapter.ask("hello", { version: 1, options: {} }), {
    version: 1,
    hooks: ["encode", "reduce"],
    named: ["free"],
    binary: true,
  });
});

test("a start that fails ends the adapter before hello is answered", async (t) => {
  const adapter = launch(t, "serve({ async start({ game }) { throw new Error(`no ${game}`); } })");
  adapter.write("hello", { version: 1, options: { game: "chess" } });
  equal(await adapter.read(), undefined);
  deepEqual(await adapter.end(), { code: 1, errors: "no chess\n" });
});

test("decode gets a buffer of its own, and may answer the server", async (t) => {
  const adapter = await opened(t, `serve({ decode(frame, connection) {
    if (frame[0] !== 255) return [[...new Uint8Array(frame.buffer)]];
    connection.send("pong");
    connection.send(frame.subarray(1));
  } })`);
  deepEqual(await adapter.ask("decode", { bytes: "/wE=" }), {
    messages: [],
    send: [{ text: "pong" }, { bytes: "AQ==" }],
  });
  deepEqual(await adapter.ask("decode", { text: "é" }), { messages: [[0xc3, 0xa9]] });
  deepEqual(await adapter.ask("decode", { text: "" }), { messages: [[]] });
});

test("encode takes text and every kind of bytes, and nothing else", async (t) => {
  const adapter = await opened(t, "serve({ encode: (code) => eval(code) })");
  const encode = (message) => adapter.ask("encode", { message });
  deepEqual(await encode("'hi'"), { text: "hi" });
  for (const bytes of ["[1]", "Uint8Array.of(1).buffer", "new DataView(Uint8Array.of(0, 1).buffer, 1)"])
    deepEqual(await encode(bytes), { bytes: "AQ==" });
  match((await encode("undefined")).error, /string or bytes/);
});

test("a frame's reading comes with it", async (t) => {
  const adapter = await opened(t, "serve({ encode: async (n) => `${n % 256}`, readback: (frame) => Number(frame) })");
  deepEqual(await adapter.ask("encode", { message: 261 }), { text: "5", readback: { message: 5 } });
});

test("a throw is an error, or in readback a malformed frame, and the adapter goes on", async (t) => {
  for (const kind of ["", "async"]) {
    const adapter = await opened(t, `const hook = ${kind} (code) => eval(String(code));
      serve({ decode: hook, readback: hook })`);
    deepEqual(await adapter.ask("decode", { text: "throw 'odd'" }), { error: "odd" });
    match((await adapter.ask("decode", { text: "5" })).error, /array/);
    deepEqual(await adapter.ask("readback", { text: "throw new Error('cut')" }), { malformed: "cut" });
    match((await adapter.ask("readback", { text: "undefined" })).error, /may mean anything/);
    match((await adapter.ask("readback", { text: "const a = []; a.push(a); a" })).error, /circular/);
    match((await adapter.ask("reduce", { message: {} })).error, /no hook/);
    match((await adapter.ask("decode", { connection: 2, text: "[]" })).error, /not open/);
    deepEqual(await adapter.ask("readback", { text: "null" }), { message: null });
  }
});

test("each connection has its own view, state and variables", async (t) => {
  const adapter = await opened(t, `serve({
    reduce(view, message, { state }) {
      state.heard = (state.heard ?? 0) + 1;
      if (message) return { sum: (view.sum ?? 0) + message };
    },
    named: { all: (args, view, { send, ...connection }) => ({ args, asked: view, ...connection }), none() {} },
  })`, { level: 3 });
  await adapter.ask("open", { connection: 2, variables: {} });
  deepEqual(await adapter.ask("reduce", { message: 2, me: null }), { view: { sum: 2 } });
  deepEqual(await adapter.ask("reduce", { connection: 2, message: 7, me: "p2" }), { view: { sum: 7 } });
  deepEqual(await adapter.ask("reduce", { message: 0, me: 0 }), {});
  deepEqual((await adapter.ask("ask", { name: "all", args: { x: 1 }, view: { gold: 5 } })).value, {
    args: { x: 1 },
    asked: { gold: 5 },
    variables: { ticket: "t", me: 0 },
    options: { level: 3 },
    state: { heard: 2 },
    view: { sum: 2 },
  });
  deepEqual(await adapter.ask("ask", { name: "none" }), { value: null });
  match((await adapter.ask("ask", { name: "toString" })).error, /no function named toString/);
  deepEqual(await adapter.ask("close"), {});
  match((await adapter.ask("ask", { name: "none" })).error, /not open/);
});

test("what JSON lacks is spelt out", async (t) => {
  const adapter = await opened(t, String.raw`serve({ decode: () => [
    2n ** 64n - 1n, new Map([[1, new Set([-5n])]]), Buffer.of(7), Int16Array.of(-1), "\ud800", "\\ud800", "😀",
  ] })`);
  adapter.write("decode", { text: "" });
  equal(await adapter.read(), '{"messages":[18446744073709551615,{"1":[-5]},[7],[-1],"\ufffd","\\\\ud800","😀"]}');
});

test("large requests and answers arrive whole and in order, even as input ends", async (t) => {
  const adapter = await opened(t, `serve({
    decode: (frame) => new Promise((resolve) => setTimeout(resolve, 20, [String(frame)])),
    encode: (message) => message,
  })`);
  const text = "€".repeat(1 << 20);
  adapter.write("decode", { text });
  adapter.write("encode", { message: text });
  const ended = adapter.end();
  deepEqual(JSON.parse(await adapter.read()), { messages: [text] });
  deepEqual(JSON.parse(await adapter.read()), { text });
  equal((await ended).code, 0);
});

test("a game's printing goes to the error output, and its timers do not keep the process", async (t) => {
  const adapter = await opened(t, `console.log("loading"); setInterval(() => {}, 100);
    serve({ decode() { process.stdout.write("decoding"); } })`);
  deepEqual(await adapter.ask("decode", { text: "" }), { messages: [] });
  deepEqual(await adapter.end(), { code: 0, errors: "loading\ndecoding" });
});

test("a hook that never settles does not keep the process", async (t) => {
  const adapter = await opened(t, "setInterval(() => {}, 100); serve({ decode: () => new Promise(() => {}) })");
  adapter.write("decode", { text: "" });
  equal((await adapter.end()).code, 0);
});
