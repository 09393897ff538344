// Pokémon Showdown's line protocol, as its PROTOCOL.md and sim/SIM-PROTOCOL.md give it.
"use strict";
const { serve } = require("foulplay-adapter");

/** @typedef {Record<string, any>} Message */

/** A user's id, without the rank before the name and the status after it. */
const nameOf = (user = "") => user.slice(1).toLowerCase().replace(/@.*|[^a-z0-9]/g, "");

/** @type {(type: string, args: string[]) => Message} */
function parse(type, args) {
  const from = (/** @type {number} */ index) => args.slice(index).join("|");
  if (type === "request") return { type, ...JSON.parse(from(0) || "{}") };
  if (type === "updateuser") return { type, user: nameOf(args[0]), named: args[1] === "1" };
  if (type === "popup" && args[0].startsWith("Your team is valid")) return { type: "valid" };
  if (type === "popup" && args[0].includes("because you changed your username")) return { type: "notice" };
  if (["error", "popup", "nametaken", "noinit"].includes(type)) return { type: "error", text: from(0) };
  if (/^(html|raw|bigerror)$/.test(type) && /crashed/.test(from(0))) return { type: "crash", text: from(0) };
  if (/^(html|raw)$/.test(type) && from(0).includes("message-error")) return { type: "error", text: from(0) };
  if (type !== "pm") return { type, args };

  // Challenges, and answers outside a room, come as private messages that begin with their type.
  const [, inner = "text", text] = /^(?:\/(challenge|error|raw)\b ?)?(.*)$/s.exec(from(2)) ?? [];
  return { ...parse(inner, [text]), user: nameOf(args[0]), to: nameOf(args[1]), text };
}

/** @param {Buffer} frame */
function decode(frame) {
  const lines = frame.toString().split("\n");
  const room = lines[0].startsWith(">") ? lines.shift()?.slice(1) : undefined;
  return lines
    .map((line) => (line.startsWith("|") ? line.split("|") : ["", "text", line]))
    .filter(([, type]) => type && !["formats", "customgroups", "t:"].includes(type))
    .map(([, type, ...args]) => ({ room, ...parse(type, args) }));
}

/** What follows `ROOM|` for each message. `$name` stands for that member, and `#name` for one that is a number. */
const FORMS = new Map([
  ["login", "/trn $name,0,"],
  ["query", "/cmd $query"],
  ["useTeam", "/utm $team"],
  ["validate", "/utm Snorlax|||thickfat|rest|Calm|#effort,,1,,,||||#level|\n/vtm gen9anythinggoes"],
  ["challenge", "/challenge $user, $format"],
  ["cancel", "/cancelchallenge $user"],
  ["accept", "/accept $user"],
  ["reject", "/reject $user"],
  ["join", "/join $battle"],
  ["leave", "/leave"],
  ["lead", "/choose team #slot|#rqid"],
  ["move", "/choose move #slot|#rqid"],
  ["terastallize", "/choose move #slot terastallize|#rqid"],
  ["switch", "/choose switch #slot|#rqid"],
  ["default", "/choose default"],
  ["undo", "/undo"],
  ["timer", "/timer $setting"],
  ["forfeit", "/forfeit"],
]);
const HOLE = /([$#])(\w+)/g;

/** @param {Message} message */
function encode(message) {
  const form = FORMS.get(message.do);
  if (!form) throw new Error("the protocol has no such message");
  const spell = (/** @type {unknown} */ value = "") => (typeof value === "string" ? value : JSON.stringify(value));
  return `${spell(message.room)}|${form.replace(HOLE, (_, kind, name) => spell(message[name]))}`;
}

/**
 * A frame in any other form is left open, as the server has hundreds of commands and many spellings of each.
 * @param {Buffer} frame
 */
function readback(frame) {
  const [, room, text] = /^([a-z0-9-]*)\|(.*)$/s.exec(frame.toString()) ?? [];
  if (text === undefined) return undefined;
  for (const [verb, form] of FORMS) {
    const pattern = form.replaceAll("|", "\\|").replace(HOLE, (_, kind, name) => {
      if (kind === "#") return `(?<${name}>[^\\s|,]+)`;
      return `(?<${name}>${name === "team" ? ".*" : "[\\w-]+"})`;
    });
    const found = new RegExp(`^${pattern}$`).exec(text);
    if (!found) continue;
    const members = Object.entries(found.groups ?? {}).map(([name, value]) => {
      const numeric = form.includes(`#${name}`) && /^-?\d+(\.\d+)?$/.test(value);
      return [name, numeric ? Number(value) : value];
    });
    return { ...(room && { room }), do: verb, ...Object.fromEntries(members) };
  }
  return undefined;
}

/**
 * Follows the first battle that the seat enters.
 * @type {(view: Message, message: Message) => Message | undefined}
 */
function reduce(view, message) {
  const { type, room, args } = message;
  if (type === "updateuser") return { phase: "lobby", turn: 0, timer: "off", field: {}, played: [], ...view };
  if (type === "init" && args[0] === "battle") view.battle ??= room;
  if (!room || room !== view.battle) return undefined;

  if (type === "init") Object.assign(view, { played: [], field: {} });
  else if (type === "teampreview") view.phase = "preview";
  else if (type === "turn") Object.assign(view, { phase: "battle", turn: Number(args[0]) });
  else if (type === "win" || type === "tie") Object.assign(view, { phase: "over", winner: args[0] ?? "" });
  else if (type === "switch") view.field[args[0].slice(0, 2)] = args[1];
  else if (type === "move" || type === "-terastallize") view.played.push(`${args[0]}: ${args[1]}`);
  else if (type === "inactiveoff") view.timer = "off";
  else if (type === "inactive" && args[0].includes("timer is ON")) view.timer = "on";
  else if (type === "request" && message.side) {
    Object.assign(view, { rqid: message.rqid, pokemon: message.side.pokemon, active: message.active?.[0] ?? {} });
  } else return undefined;
  return view;
}

/** @type {Record<string, import("foulplay-adapter").Named>} */
const named = {
  canMove: ({ slot }, view) => view.active?.moves?.[slot - 1]?.disabled === false,
  canTerastallize: (args, view, seat) => Boolean(view.active?.canTerastallize && named.canMove(args, view, seat)),
  canSwitch({ slot }, view) {
    const member = view.pokemon?.[slot - 1];
    return Boolean(member && !member.active && !member.condition.endsWith("fnt") && !view.active.trapped);
  },
};

serve({ decode, encode, readback, reduce, named });
