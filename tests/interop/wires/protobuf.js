// Convoy, on Protobuf: a oneof envelope each way, a receipt for every order, and the whole sector after each change.
"use strict";
const path = require("node:path");
const protobuf = require("protobufjs");
const { flawed, within } = require("../peers/rules.js");
const { enter, host, onMessage } = require("./host.js");

const schema = protobuf.loadSync(path.join(__dirname, "proto/convoy.proto"));
const ClientMessage = schema.lookupType("convoy.ClientMessage");
const ServerMessage = schema.lookupType("convoy.ServerMessage");
const { HULL_SCOUT, HULL_FREIGHTER } = schema.lookupEnum("convoy.fleet.Hull").values;
const { DONE, INVALID, NOT_YOURS, TOO_POOR } = schema.lookupEnum("convoy.Receipt.Result").values;

const PRICES = { [HULL_SCOUT]: 20, [HULL_FREIGHTER]: 50 };
const SCRAP_VALUE = 5;

function isHeading(degrees) {
  // A float may be NaN, which is neither below nor above anything.
  if (flawed("nan-heading")) return !(degrees < 0 || degrees > 360);
  return degrees >= 0 && degrees <= 360;
}

function priceOf(hull) {
  // A proto3 enum is open: it may hold a number that has no name.
  if (flawed("open-enum") && hull !== 0) return hull === HULL_FREIGHTER ? PRICES[HULL_FREIGHTER] : PRICES[HULL_SCOUT];
  return PRICES[hull];
}

const ORDERS = {
  look: () => DONE,
  steer(sector, pilot, { ships: ids, heading }) {
    const ships = ids.map((id) => sector.ships.get(id));
    if (!within(ships.length, 1, 4) || ships.includes(undefined) || !isHeading(heading)) return INVALID;
    const checked = flawed("checks-first-ship") ? ships.slice(0, 1) : ships;
    if (checked.some((ship) => ship.pilot !== pilot.id)) return NOT_YOURS;
    for (const ship of ships) ship.heading = heading;
    return DONE;
  },
  build(sector, pilot, { hull, count }) {
    const price = priceOf(hull);
    if (!price || !within(count, 1, 3)) return INVALID;
    if (pilot.credits < price * count) return TOO_POOR;
    pilot.credits -= price * count;
    for (let built = 0; built < count; built++) launch(sector, pilot, hull);
    return DONE;
  },
  scrap(sector, pilot, { ship: id }) {
    const ship = sector.ships.get(id);
    if (!ship) return INVALID;
    if (ship.pilot !== pilot.id) return NOT_YOURS;
    sector.ships.delete(id);
    pilot.credits += SCRAP_VALUE;
    return DONE;
  },
};

function launch(sector, pilot, hull) {
  const id = ++sector.lastId;
  sector.ships.set(id, { pilot: pilot.id, hull, heading: 0, cargo: 100 + ((id * 37) % 400) });
}

function tell(pilot, news) {
  pilot.socket.send(ServerMessage.encode(news).finish());
}

function show(sector, pilot) {
  const ships = {};
  for (const [id, ship] of sector.ships) {
    ships[id] = ship.pilot === pilot.id || flawed("shows-cargo") ? ship : { ...ship, cargo: undefined };
  }
  tell(pilot, { sector: { credits: pilot.credits, ships } });
}

function showAll(sector) {
  for (const pilot of sector.pilots) show(sector, pilot);
}

function obey(sector, pilot, frame) {
  let message;
  try {
    message = ClientMessage.decode(frame);
  } catch {
    return pilot.socket.close(1007);
  }
  // A oneof may have no member set, as when the client is newer than the server.
  const { seq, order } = message;
  const result = order || flawed("empty-oneof") ? ORDERS[order](sector, pilot, message[order]) : INVALID;
  if (order === "look") show(sector, pilot);
  else if (result === DONE) showAll(sector);
  tell(pilot, { receipt: { seq, result } });
}

host((socket, request) => {
  const sector = enter(request.url, socket, () => ({ pilots: new Set(), ships: new Map(), lastId: 0 }));
  const pilot = { id: ++sector.lastId, socket, credits: 140 };
  sector.pilots.add(pilot);
  for (const hull of [HULL_SCOUT, HULL_SCOUT, HULL_FREIGHTER]) launch(sector, pilot, hull);
  socket.on("close", () => sector.pilots.delete(pilot));
  onMessage(socket, (frame, binary) => (binary ? obey(sector, pilot, frame) : socket.close(1003)));
  tell(pilot, { welcome: { pilotId: pilot.id } });
  showAll(sector);
});
