// What these games share.
"use strict";

/** The release that the command line names. */
exports.release = process.argv[2];
if (!["affected", "fixed"].includes(exports.release)) {
  console.error("the first argument must be `affected` or `fixed`");
  process.exit(2);
}

/** @type {(value: unknown, low: number, high: number) => boolean} */
exports.within = (value, low, high) => Number.isInteger(value) && value >= low && value <= high;

/** @param {import("node:http").Server} server */
exports.announce = (server) => console.log(`listening on http://127.0.0.1:${server.address().port}`);
