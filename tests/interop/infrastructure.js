// What stands around a real server, for the habits of any game.
"use strict";
const net = require("node:net");

// Runs jobs in the order given, each no sooner than its own time.
function lane() {
  const jobs = [];
  const drain = () => {
    while (jobs.length && jobs[0].due <= performance.now()) jobs.shift().job();
    if (jobs.length) setTimeout(drain, jobs[0].due - performance.now());
  };
  return (ms, job) => {
    if (jobs.push({ due: performance.now() + ms, job }) === 1) setTimeout(drain, ms);
  };
}

// Listens in the server's place, and holds back what passes for so many milliseconds each way.
function behindLink(server, up, down) {
  const carry = (from, to, delay) => {
    const later = lane();
    from.on("data", (bytes) => later(delay(), () => to.write(bytes)));
    from.on("error", () => {}).on("close", () => later(delay(), () => to.end()));
  };
  const link = net.createServer({ noDelay: true }, (client) => {
    const inner = net.connect({ host: "127.0.0.1", port: server.address().port, noDelay: true });
    carry(client, inner, up);
    carry(inner, client, down);
  });
  server.listen(0, "127.0.0.1", () =>
    link.listen(Number(process.env.PORT ?? 0), "127.0.0.1", () => console.log(`listening on http://127.0.0.1:${link.address().port}`)),
  );
}

// Holds back a socket's messages and its close, in order.
function delayOutput(socket, delay) {
  const later = lane();
  const send = socket.send.bind(socket);
  const close = socket.close.bind(socket);
  socket.send = (text) => later(delay(), () => send(text));
  socket.close = (...reason) => later(0, () => close(...reason));
}

// Lets so many through in each second.
function window(most) {
  let second = 0;
  let count = 0;
  return () => {
    const now = Math.floor(Date.now() / 1000);
    count = now === second ? count + 1 : 1;
    second = now;
    return count <= most;
  };
}

const shuffled = (key, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).map((entry) => [Math.random(), entry]).sort((a, b) => a[0] - b[0]).map(([, entry]) => entry))
    : value;

const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const untilTick = (ms) => ms - (performance.now() % ms);

module.exports = { behindLink, delayOutput, lane, pause, shuffled, untilTick, window };
