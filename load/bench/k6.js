// The same job for k6: keep so many 100-byte messages in flight, and parse and check each echo.
/* global __ENV */
import { Counter } from "k6/metrics";
import ws from "k6/ws";

const roundTrips = new Counter("round_trips");
export const options = { scenarios: { echo: { executor: "per-vu-iterations", vus: 100, iterations: 1 } } };

/** @returns {void} */
export default function () {
  let sent = 1_000_000_000;
  let answered = sent;
  ws.connect(__ENV.URL, {}, (/** @type {import("k6/ws").Socket} */ socket) => {
    const send = () => socket.send(`{"seq":${sent++},"op":"echo","text":"the quick brown fox jumps over the lazy dog and then it naps"}`);
    socket.on("open", () => Array.from({ length: Number(__ENV.IN_FLIGHT) }, send));
    socket.on("message", (/** @type {string} */ text) => {
      if (JSON.parse(text).seq !== answered++) throw new Error("the wrong echo");
      send();
    });
    socket.setTimeout(() => socket.close(), 1000 * Number(__ENV.SECONDS));
  });
  roundTrips.add(answered - 1_000_000_000);
}

/**
 * @param {{metrics: {round_trips: {values: {count: number}}}}} summary
 * @returns {{stdout: string}}
 */
export function handleSummary(summary) {
  return { stdout: `${summary.metrics.round_trips.values.count}\n` };
}
