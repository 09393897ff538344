// What follows the steps in each reproducing script.
/* eslint no-unused-vars: off */
"use strict";
/** @type {() => Promise<boolean>} */
var showsTheFault;

// A client with no dependencies, as no library sends illegal frames.
const { setTimeout: sleep } = require("node:timers/promises");
if (!URL.canParse(process.argv[2])) console.error("Give the server's base URL."), process.exit(2);
const base = new URL(process.argv[2]);
const ANY = Symbol();
let caseBegan = Infinity;
const beginTheCase = () => (caseBegan = performance.now());
const hex = (/** @type {string} */ digits) => Buffer.from(digits, "hex");
const madeUp = (/** @type {number} */ length) => Array.from({ length }, () => "abcdef"[Math.floor(Math.random() * 6)]).join("");
const given = (/** @type {string} */ name) => process.env[name] ?? require("node:assert").fail(`Set ${name} to what the profile's [secrets] or a --header gave.`);
/** @type {(value: any, pointer: string) => any} */
const at = (value, pointer) =>
  pointer.split("/").slice(1).reduce((node, key) => (/^#\d/.test(key) ? Object.keys(node ?? {})[+key.slice(1)] : node?.[key.replaceAll("~1", "/").replaceAll("~0", "~")]), value);
/** @type {(message: any, pattern: object) => boolean} */
const fits = (message, pattern) => Object.entries(pattern).every(([key, is]) => (is === ANY ? at(message, key) !== undefined : at(message, key) === is));
/** @type {(text: string) => any} */
const parse = (text) => { try { return JSON.parse(text); } catch { return null; } };

class Client {
  /** @type {{ time: number, message: any }[]} */
  inbox = [];
  read = 0;
  /** @type {any} */
  last;
  wasEnded = false; // By the server.
  /** @param {string | Buffer} handshake */
  constructor(handshake) {
    const secure = /^(https|wss)/.test(base.protocol);
    const place = { host: base.hostname.replace(/[[\]]/g, ""), port: Number(base.port || (secure ? 443 : 80)), noDelay: true };
    this.socket = secure ? require("node:tls").connect(place) : require("node:net").connect(place);
    let bytes = hex(""), fragments = hex(""), upgraded = false;
    const take = (/** @type {any} */ message) => this.inbox.push({ time: performance.now(), message });
    const end = (/** @type {number} */ closed) => this.wasEnded || (take({ closed }) && (this.wasEnded = true));
    const answer = (/** @type {boolean} */ ended) => {
      const split = bytes.indexOf("\r\n\r\n"), head = bytes.toString("latin1", 0, split), status = Number(head.split(" ")[1]);
      const body = bytes.subarray(split + 4), chunked = /^transfer-encoding: *chunked/im.test(head);
      const whole = chunked ? /(^|\n)0\r\n\r\n$/.test(`${body}`) : body.length >= Number(/^content-length: *(\d+)/im.exec(head)?.[1]);
      if (split < 0 || this.inbox.length > 0 || !(status === 101 || whole || ended)) return;
      const cookies = Object.fromEntries([...head.matchAll(/^set-cookie: *([^=]*)=([^;\r]*)/gim)].map((found) => found.slice(1)));
      const headers = Object.fromEntries([...head.matchAll(/^([\w-]+): *([^\r]*)/gm)].map((found) => [found[1].toLowerCase(), found[2]]));
      take({ status, cookies, headers, body: status === 101 ? null : parse(chunked ? `${body}`.replace(/(^|\r\n)[0-9a-f]+\r\n/gi, "") : `${body}`) });
      [upgraded, bytes] = [status === 101, body];
    };
    this.socket.on("error", () => {}).on("close", () => (answer(true), end(1006))).write(handshake);
    this.socket.on("data", (chunk) => {
      bytes = Buffer.concat([bytes, chunk]);
      if (!upgraded) answer(false);
      while (upgraded && bytes.length >= 2) {
        const start = bytes[1] < 126 ? 2 : bytes[1] === 126 ? 4 : 10;
        if (bytes.length < start) return;
        const stop = start + (start === 2 ? bytes[1] : bytes.readUIntBE(start === 4 ? 2 : 4, start === 4 ? 2 : 6));
        if (bytes.length < stop) return;
        const first = bytes[0], payload = bytes.subarray(start, stop);
        bytes = bytes.subarray(stop);
        if (first === 0x89) this.send(payload, 10);
        if (first === 0x88) end(payload.length < 2 ? 1005 : payload.readUInt16BE()), this.socket.end();
        if (!(first & 8)) fragments = Buffer.concat([fragments, payload]);
        if (first & 8 || first < 0x80) continue;
        const text = `${fragments}`, prefix = text.split(/[[{]/)[0], body = parse(text.slice(prefix.length));
        take({ ...body, ...(prefix || !body ? { "#": body ? prefix : text } : {}) });
        fragments = hex("");
      }
    });
  }
  /** @param {string | Buffer} data */
  send(data, opcode = 1) {
    const size = Buffer.byteLength(data), wide = size < 126 ? "" : size.toString(16).padStart(size < 65536 ? 4 : 16, "0");
    const head = Buffer.of(0x80 | opcode, 0x80 | (size < 126 ? size : size < 65536 ? 126 : 127));
    this.socket.write(Buffer.concat([head, hex(wide + "00000000"), Buffer.from(data)]));
  }
  /** @param {object} pattern */
  async hear(pattern) {
    const isNeeded = caseBegan === Infinity && Object.values(pattern).includes(ANY);
    for (const until = Date.now() + (isNeeded ? 10_000 : 2000); Date.now() < until; await sleep(2)) {
      const found = this.inbox.findIndex(({ message }, index) => index >= this.read && fits(message, pattern));
      if (found >= 0) return void ([this.last, this.read] = [this.inbox[found].message, found + 1]);
      if (this.wasEnded) break;
    }
    if (isNeeded) throw new Error(`the server sent nothing with ${Object.keys(pattern).join(" and ")}`);
  }
  leave = (/** @type {"destroy" | "resetAndDestroy"} */ how) => this.socket.removeAllListeners("close")[how]();
  heard = (/** @type {object} */ pattern) => this.inbox.filter(({ time, message }) => time >= caseBegan && fits(message, pattern)).length;
  everHeard = (/** @type {object} */ pattern) => this.inbox.filter(({ message }) => fits(message, pattern)).length;
}

/** @type {(method: string, target: string, headers?: object, body?: string | Buffer) => Promise<Client>} */
async function request(method, target, headers = {}, body = "") {
  const sized = method === "GET" ? {} : { "Content-Type": "application/json", "Content-Length": Buffer.byteLength(body) };
  const all = new Map(Object.entries({ Host: base.host, Connection: "close", ...sized, ...headers }).map(([name, value]) => [name.toLowerCase(), `${name}: ${value}\r\n`]));
  const path = base.pathname.replace(/\/$/, "") + target;
  const client = new Client(Buffer.concat([Buffer.from(`${method} ${path} HTTP/1.1\r\n${[...all.values()].join("")}\r\n`), Buffer.from(body)]));
  await client.hear({ "/status": ANY });
  if (caseBegan === Infinity && client.last.status >= 400) throw new Error(`${method} ${path.split("?")[0]} got status ${client.last.status}`);
  client.read = 0;
  return client;
}
const connect = (/** @type {string} */ target, headers = {}) =>
  request("GET", target, { Connection: "Upgrade", Upgrade: "websocket", "Sec-WebSocket-Version": 13, "Sec-WebSocket-Key": Buffer.from(madeUp(16)).toString("base64"), ...headers });
/** @type {(times: number, ms: number, act: (n: number) => void) => Promise<void>} */
async function repeat(times, ms, act) {
  for (let n = 0, start = Date.now(); n < times; act(n++)) while (Date.now() < start + (ms * n) / times - 10) await sleep(2);
}
const listens = () => new Promise((resolve) => new Client("").socket.on("connect", () => resolve(true)).on("error", () => resolve(false)));
const hasDied = async () => (await sleep(1000), !(await listens()));

listens()
  .then(async (isUp) => {
    if (!isUp) throw new Error(`nothing listens at ${base}`);
    const isFaulty = await showsTheFault();
    console.log(isFaulty ? "The server has the fault." : "The server no longer does this.");
    process.exit(isFaulty ? 1 : 0);
  })
  .catch((error) => (console.error(error.message), process.exit(2)));
