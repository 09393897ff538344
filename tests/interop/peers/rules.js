// What the peers' games share. FLAW in the environment switches on one mistake.
"use strict";
exports.flawed = (name) => process.env.FLAW === name;
exports.within = (value, low, high) => Number.isInteger(value) && value >= low && value <= high;
exports.lookUp = (table, key) => (typeof key === "string" && Object.hasOwn(table, key) ? table[key] : undefined);
exports.announce = (server) => console.log(`listening on http://127.0.0.1:${server.address().port}`);
