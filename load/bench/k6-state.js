// The same job for k6: parse each message, and five times a second command one of the units that the last state showed.
/* global __ENV, __VU */
import { Counter } from "k6/metrics";
import ws from "k6/ws";

const followed = new Counter("states");
export const options = { scenarios: { follow: { executor: "per-vu-iterations", vus: 100, iterations: 1 } } };

/** @returns {void} */
export default function () {
  let me = "";
  let seq = 0;
  let states = 0;
  /** @type {{id: string, owner: string}[]} */
  let units = [];
  /** @type {(bound: number) => number} */
  const below = (bound) => Math.floor(Math.random() * bound);
  ws.connect(`${__ENV.URL}/${Math.ceil(__VU / 2)}`, {}, (/** @type {import("k6/ws").Socket} */ socket) => {
    socket.on("message", (/** @type {string} */ text) => {
      const message = JSON.parse(text);
      if (message.type === "welcome") me = message.you;
      if (message.type !== "state") return;
      units = message.units;
      states++;
    });
    socket.setInterval(() => {
      const own = units.filter((unit) => unit.owner === me);
      if (own.length > 0) socket.send(JSON.stringify({ seq: ++seq, unit: own[below(own.length)].id, x: below(1000), y: below(1000) }));
    }, 200);
    socket.setTimeout(() => socket.close(), 1000 * Number(__ENV.SECONDS));
  });
  followed.add(states);
}

/**
 * @param {{metrics: {states: {values: {count: number}}}}} summary
 * @returns {{stdout: string}}
 */
export function handleSummary(summary) {
  return { stdout: `${summary.metrics.states.values.count}\n` };
}
