// Folds BrowserQuest's messages as its client does, and states the rules that depend on the map.
"use strict";
const { serve } = require("foulplay-adapter");
const { readFileSync } = require("node:fs");

/** @typedef {{ x: number, y: number }} Tile */
/** @typedef {Tile & { id: number, kind: number }} Thing */
/** @typedef {Tile & { tx: number, ty: number }} Door */
/** @typedef {Tile & { id: number, w: number, h: number }} Area */
/** @typedef {{ width: number, height: number, collisions: number[] }} Grid */

/** @type {Grid & { doors: Door[], checkpoints: Area[], staticChests: Tile[] }} */
let map;
/** @type {Set<number>} */
let blocked;

const [WELCOME, SPAWN, DESPAWN, MOVE, HEALTH, EQUIP, DROP, TELEPORT] = [1, 2, 3, 4, 10, 13, 14, 15];
const [LIST, WHO, DESTROY, HP] = [19, 20, 22, 23];
const GROUPS = ["player", "mob", "npc", "chest", "item"];

/** @param {number} kind */
function groupOf(kind) {
  if (kind < 20) return kind === 1 ? "player" : "mob";
  return kind === 37 ? "chest" : kind >= 40 && kind < 60 ? "npc" : "item";
}

/** @type {(a: Tile, b: Tile) => number} */
const steps = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
/** @type {<T>(things: T[], cost: (thing: T) => number) => T | undefined} */
const least = (things, cost) => [...things].sort((a, b) => cost(a) - cost(b))[0];
/** @type {(view: any) => Tile} */
const self = (view) => view.player[view.me] ?? { x: NaN, y: NaN };
/** @type {(view: any, group: string) => Thing | undefined} */
const nearest = (view, group) => least(Object.values(view[group]), (thing) => steps(thing, self(view)));
/** @type {(view: any, thing: Tile | undefined, most: number) => boolean} */
const within = (view, thing, most) => thing !== undefined && steps(thing, self(view)) <= most;

/** A walk ends on a free tile, less than a screen away. @type {(tile: Record<string, any>, view: any) => boolean} */
function canWalk({ x, y }, view) {
  const free = x > 0 && x < map.width && y > 0 && y < map.height && !blocked.has(y * map.width + x);
  return free && Math.abs(x - self(view).x) < 30 && Math.abs(y - self(view).y) < 14;
}

/** The end of a walk that comes nearest to being `gap` steps from the goal.
 * @type {(view: any, goal: Tile | undefined, gap: number) => Tile | undefined} */
function towards(view, goal, gap) {
  const { x, y } = self(view);
  const screen = Array.from({ length: 59 * 27 }, (_, n) => ({ x: x - 29 + (n % 59), y: y - 13 + Math.floor(n / 59) }));
  return goal && least(screen.filter((tile) => canWalk(tile, view)), (tile) => Math.abs(steps(tile, goal) - gap));
}

/** @type {(view: any) => Door | undefined} */
const doorHere = (view) => map.doors.find((door) => within(view, door, 0));
/** @type {(view: any) => Area | undefined} */
function checkpointHere(view) {
  const { x, y } = self(view);
  return map.checkpoints.find((area) => x >= area.x && x <= area.x + area.w && y >= area.y && y <= area.y + area.h);
}
/** @type {(door: Door) => boolean} */
const leadsToChest = ({ tx, ty }) => map.staticChests.some((chest) => steps(chest, { x: tx, y: ty }) < 10);

serve({
  start() {
    if (!process.env.BROWSERQUEST) throw new Error("set BROWSERQUEST to the game's folder");
    map = JSON.parse(readFileSync(`${process.env.BROWSERQUEST}/server/maps/world_server.json`, "utf8"));
    blocked = new Set(map.collisions);
  },

  decode(frame, { view, send, state }) {
    if (!frame.toString().startsWith("42")) return [];
    const [event, body] = JSON.parse(frame.toString().slice(2));
    /** @param {number[]} ids */
    const who = (ids) => send(`42${JSON.stringify(["message", [WHO, ...ids]])}`);
    // "dispatched" overtakes the queue of game messages, so a living player then asks for itself, which does not.
    if (event === "dispatched") {
      state.syncing = view.hp > 0;
      if (!state.syncing) return [["synced"]];
      // A player is not told that its own loot is gone, so the items are asked for again too.
      who([...Object.keys(view.item).map(Number), view.me]);
      return [["recheck"]];
    }
    if (!Array.isArray(body)) return [[body]];
    const messages = Array.isArray(body[0]) ? body : [body];
    for (const [type, ...ids] of messages) if (type === LIST && ids.length > 0) who(ids);
    if (!state.syncing || !messages.some(([type, id]) => type === SPAWN && id === view.me)) return messages;
    state.syncing = false;
    return [...messages, ["synced"]];
  },

  reduce(view, [type, ...fields]) {
    for (const group of GROUPS) view[group] ??= {};
    view.life ??= "out";
    const [id, second, third] = fields;
    const known = GROUPS.map((group) => view[group][id]).find(Boolean);
    if (type === WELCOME) Object.assign(view, { me: id, hp: fields[4], maxHp: fields[4], life: "alive" });
    else if (type === "recheck") view.item = {};
    else if (type === HP) Object.assign(view, { hp: id, maxHp: id });
    else if (type === HEALTH) Object.assign(view, { hp: id, life: id > 0 ? "alive" : "out" });
    else if (type === SPAWN) {
      const [, kind, x, y, name, , armor, weapon] = fields;
      view[groupOf(kind)][id] = { id, kind, x, y, ...(kind === 1 && { name, armor, weapon }) };
    } else if (type === DROP) view.item[second] = { ...view.fallen, id: second, kind: third };
    else if ((type === MOVE || type === TELEPORT) && known) Object.assign(known, { x: second, y: third });
    else if (type === EQUIP && known) known[second < 60 ? "armor" : "weapon"] = second;
    else if ((type === DESPAWN || type === DESTROY) && known && id !== view.me) {
      view.fallen = known;
      delete view[groupOf(known.kind)][id];
    } else if (type === LIST) {
      for (const things of GROUPS.map((group) => view[group]))
        for (const { id } of Object.values(things)) if (id !== view.me && !fields.includes(id)) delete things[id];
    }
    return view;
  },

  named: {
    canWalk,
    aStep: (_, view) => towards(view, self(view), 1),
    toMob: (_, view) => towards(view, nearest(view, "mob"), 1),
    toChest: (_, view) => towards(view, nearest(view, "chest"), 1),
    toDoor: (_, view) => towards(view, least(map.doors.filter(leadsToChest), (door) => steps(door, self(view))), 0),
    toItem: (_, view) => towards(view, nearest(view, "item"), 0),
    nearestItem(_, view) {
      const item = nearest(view, "item");
      return item && { x: item.x, y: item.y, item: item.id };
    },
    itemIsThere: ({ x, y, item }, view) => view.item[item]?.x === x && view.item[item].y === y,
    onItem: ({ item }, view) => within(view, view.item[item], 0),
    besideMob: ({ mob }, view) => within(view, view.mob[mob], 1),
    nearMob: ({ mob }, view) => within(view, view.mob[mob], 6),
    besideChest: ({ chest }, view) => within(view, view.chest[chest], 1),
    throughDoor: ({ x, y }, view) => doorHere(view)?.tx === x && doorHere(view)?.ty === y,
    doorExit: (_, view) => doorHere(view) && { x: doorHere(view)?.tx, y: doorHere(view)?.ty },
    inCheckpoint: ({ checkpoint }, view) => checkpointHere(view)?.id === checkpoint,
    checkpointId: (_, view) => checkpointHere(view) && { checkpoint: checkpointHere(view)?.id },
  },
});
