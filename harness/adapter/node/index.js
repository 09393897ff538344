// Serves an adapter's hooks to Foulplay, over standard input and output.
"use strict";

/**
 * Text or bytes.
 * @typedef {string | ArrayBuffer | ArrayBufferView | number[]} Frame
 */

/**
 * One socket to the server.
 * @typedef {object} Connection
 * @property {Record<string, any>} variables The seat's captures when it connected. `me` follows once `reduce` is told.
 * @property {Record<string, any>} options The profile's `adapter.options`.
 * @property {Record<string, any>} state Yours to keep things in.
 * @property {any} view What `reduce` last returned.
 * @property {(frame: Frame) => void} send From `decode`, sends a frame straight back to the server.
 */

/**
 * @template T
 * @typedef {T | PromiseLike<T>} Eventually
 */

/**
 * A condition, an amount or a choice of arguments, for the profile to name.
 * @typedef {(args: Record<string, any>, view: any, connection: Connection) => unknown} Named
 */

/**
 * @typedef {object} Hooks
 * @property {(options: Record<string, any>) => unknown} [start] Runs once, first. If it throws, the run ends.
 * @property {boolean} [binary] What `encode` makes goes in binary frames.
 * @property {(frame: Buffer, connection: Connection) => Eventually<unknown[] | void>} [decode]
 *   The messages in a frame from the server.
 * @property {(message: any, connection: Connection) => Eventually<Frame>} [encode]
 *   The frame for a message. If it throws, the message is not sent.
 * @property {(frame: Buffer, connection: Connection) => unknown} [readback]
 *   The message that the server must read in a client's frame. If it throws, the frame is malformed.
 * @property {(view: any, message: any, connection: Connection) => unknown} [reduce]
 *   The seat's whole view after a message, or `undefined` if nothing changed.
 * @property {Record<string, Named>} [named]
 */

/** @typedef {Record<string, any>} Request */
/** @typedef {{ text: string } | { bytes: string }} WireFrame */

// Done on loading, since the game's code may print as it loads, before `serve` is called.
const writeOut = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/** @param {unknown} error */
const reason = (error) => (error instanceof Error ? error.message : require("node:util").format("%s", error));

/** @type {(value: any) => value is PromiseLike<any>} */
const isPromise = (value) => typeof value?.then === "function";

/**
 * Like `await`, but a plain value costs no turn of the event loop.
 * @template T, U
 * @param {() => Eventually<T>} work
 * @param {(value: T) => U} done
 * @param {(error: unknown) => U} [failed] For errors of `work` only.
 * @returns {Eventually<U>}
 */
function attempt(work, done, failed) {
  let value;
  try {
    value = work();
  } catch (error) {
    if (!failed) throw error;
    return failed(error);
  }
  return isPromise(value) ? value.then(done, failed) : done(value);
}

/** @param {Request} request */
function readFrame({ text, bytes }) {
  const encoding = text === undefined ? "base64" : "utf8";
  // Not from Node's pool, because browser code takes `frame.buffer` to be the frame.
  const frame = Buffer.alloc(Buffer.byteLength(text ?? bytes, encoding));
  frame.write(text ?? bytes, encoding);
  return frame;
}

/** @type {(frame: Frame) => WireFrame} */
function writeFrame(frame) {
  if (typeof frame === "string") return { text: frame };
  if (Array.isArray(frame)) return writeFrame(Uint8Array.from(frame));
  if (ArrayBuffer.isView(frame))
    return { bytes: Buffer.from(frame.buffer, frame.byteOffset, frame.byteLength).toString("base64") };
  if (frame instanceof ArrayBuffer) return writeFrame(new Uint8Array(frame));
  throw new TypeError(`a frame is a string or bytes, not ${frame === null ? "null" : typeof frame}`);
}

// JSON.stringify cannot write a BigInt, so each goes in as a string with this mark, and loses its quotes afterwards.
const BIG = `big${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${BIG}(-?\\d+)"`, "g");

/** @type {(this: any, key: string, value: unknown) => unknown} */
function plain(key, value) {
  if (typeof value === "bigint") return BIG + value;
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  // A Buffer has been through its toJSON by now.
  return ArrayBuffer.isView(this[key]) ? Array.from(/** @type {Uint8Array} */ (this[key])) : value;
}

/** @param {object} answer */
function serialise(answer) {
  let line = JSON.stringify(answer, plain);
  if (line.includes(BIG)) line = line.replace(MARKED, "$1");
  // Half a surrogate pair has no UTF-8, so it becomes what a socket would send for it.
  if (line.includes("\\ud")) line = line.replace(/(\\\\)|\\ud[89a-f]../g, (_, backslash) => backslash ?? "\ufffd");
  return line;
}

/**
 * JSON would drop the member that holds such a value, which breaks the protocol.
 * @type {(value: unknown, hook: string) => unknown}
 */
function present(value, hook) {
  if (["undefined", "function", "symbol"].includes(typeof value)) throw new Error(`${hook} returned no JSON value`);
  return value;
}

/**
 * @param {Hooks} hooks
 * @returns {(request: Request) => Eventually<object>}
 */
function answerer(hooks) {
  /** @type {Map<number, { connection: Connection, outbox: WireFrame[] }>} */
  const open = new Map();
  const named = new Map(Object.entries(hooks.named ?? {}));
  const offered = /** @type {const} */ (["decode", "encode", "readback", "reduce"]).filter((name) => hooks[name]);
  /** @type {Record<string, any>} */
  let options = {};

  /** @type {(error: unknown) => Eventually<object>} */
  function giveUp(error) {
    process.stderr.write(`${reason(error)}\n`, () => process.exit(1));
    return new Promise(() => {});
  }

  return (request) => {
    const { op } = request;
    if (op === "hello") {
      options = request.options ?? {};
      const greeting = { version: 1, hooks: offered, named: [...named.keys()], binary: Boolean(hooks.binary) };
      return attempt(() => hooks.start?.(options), () => greeting, giveUp);
    }
    if (op === "open") {
      /** @type {WireFrame[]} */
      const outbox = [];
      const send = (/** @type {Frame} */ frame) => void outbox.push(writeFrame(frame));
      const connection = { variables: request.variables ?? {}, options, state: {}, view: {}, send };
      open.set(request.connection, { connection, outbox });
      return {};
    }
    if (op === "close") {
      open.delete(request.connection);
      return {};
    }

    const found = open.get(request.connection);
    if (!found) throw new Error(`connection ${request.connection} is not open`);
    const { connection, outbox } = found;
    if (op === "ask") {
      const asked = named.get(request.name);
      if (!asked) throw new Error(`the adapter has no function named ${request.name}`);
      return attempt(
        () => asked.call(hooks.named, request.args ?? {}, request.view, connection),
        (value) => ({ value: present(value ?? null, request.name) }),
      );
    }

    if (!offered.includes(op)) throw new Error(`the adapter has no hook named ${op}`);
    const given = /** @type {Required<Hooks>} */ (hooks);
    /** @type {(frame: Parameters<typeof readFrame>[0]) => Eventually<object>} */
    const readBack = (frame) =>
      attempt(
        () => given.readback(readFrame(frame), connection),
        (message) => /** @type {object} */ (message === undefined ? { error: "it may mean anything" } : { message }),
        (error) => ({ malformed: reason(error) }),
      );
    if (op === "readback") return readBack(request);
    if (op === "encode") {
      return attempt(
        () => attempt(() => given.encode(request.message, connection), writeFrame),
        (frame) => (hooks.readback ? attempt(() => readBack(frame), (readback) => ({ ...frame, readback })) : frame),
      );
    }
    if (op === "decode") {
      return attempt(
        () => given.decode(readFrame(request), connection),
        (messages) => {
          if (!Array.isArray(messages ?? [])) throw new Error("decode must return an array of messages");
          return { messages: messages ?? [], send: outbox.length > 0 ? outbox.splice(0) : undefined };
        },
      );
    }
    if ((request.me ?? null) !== null) connection.variables.me = request.me;
    return attempt(
      () => given.reduce(connection.view, request.message, connection),
      (view) => (view === undefined ? {} : { view: (connection.view = present(view, op)) }),
    );
  };
}

/**
 * Answers Foulplay's requests with these hooks, and ends the process when standard input ends.
 * @param {Hooks} hooks
 * @returns {void}
 */
function serve(hooks) {
  const answer = answerer(hooks);
  /** @type {string[]} */
  const lines = [];
  let unfinished = "";
  let busy = false;
  let ended = false;

  function drain() {
    while (!busy && lines.length > 0) {
      const line = /** @type {string} */ (lines.shift());
      const written = attempt(
        () => attempt(() => answer(JSON.parse(line)), serialise),
        (text) => writeOut(`${text}\n`),
        (error) => writeOut(`${serialise({ error: reason(error) })}\n`),
      );
      if (!isPromise(written)) continue;
      busy = true;
      written.then(() => {
        busy = false;
        drain();
      });
    }
    if (ended && !busy) writeOut("", () => process.exit(0));
  }

  process.stdout.on("error", () => process.exit(1));
  process.stdin.setEncoding("utf8");
  process.stdin.on("data", (/** @type {string} */ chunk) => {
    const parts = chunk.split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? "";
    for (const line of parts) lines.push(line);
    drain();
  });
  process.stdin.on("end", () => {
    ended = true;
    // A hook that never settles must not keep the process.
    setInterval(() => busy && process.exit(0), 1000);
    drain();
  });
}

module.exports = { serve };
