'use strict';
// Each flaw is a list of [oldText, newText] edits of server.js; every oldText must match exactly once.
module.exports = {
  'relog-reloads-gun': {
    what: 'Logging in again clears the weapon cooldown, so shots can be less than 800 ms apart (rules 6, 23).',
    edits: [['{ ws, lastStatus: null, lastWorld: null }', '{ ws, lastStatus: null, lastWorld: null, reloadAt: 0 }']],
  },
  'logout-skips-linger': {
    what: 'The logout command, unlike a dropped connection, takes the ship out of danger at once (rule 7).',
    edits: [["(p, m, ws) => detach(ws));", `(p, m, ws) => {
  detach(ws);
  if (p.sector) removeMember(p, 'timeout');
});`]],
  },
  'old-session-lives': {
    what: 'A second login leaves the first connection open and still in command of the pilot (rule 5).',
    edits: [[`  if (old) {
    old.pilot = null;
    old.close(4001, 'logged in elsewhere');
  }
`, '']],
  },
  'fast-diagonals': {
    what: 'Speed is limited per axis, so a diagonal course is flown up to 41% too fast (rule 14).',
    edits: [['const length = Math.hypot(dx, dy);', 'const length = Math.max(Math.abs(dx), Math.abs(dy));']],
  },
  'move-spam-boost': {
    what: 'Changing course in flight advances the ship by an extra step, so repeating move speeds it up (rule 14).',
    edits: [['  p.course = { x: coord(m.x), y: coord(m.y) };', `  const underway = p.course !== null;
  p.course = { x: coord(m.x), y: coord(m.y) };
  if (underway) fly(p, TICK_MS / 2);`]],
  },
  'scan-shows-cloaked': {
    what: 'Snapshots hide cloaked ships, but the reply to scan lists them with their positions (rule 16).',
    edits: [['...worldView(p.sector, p) }));',
      '...worldView(p.sector, p), ships: [...p.sector.members].map(shipView) }));']],
  },
  'passcode-in-listing': {
    what: 'The locked field of a sector carries the passcode itself instead of true (rule 8).',
    edits: [['locked: s.passcode !== null,', 'locked: s.passcode || false,']],
  },
  'founder-keeps-powers': {
    what: 'The creator of a sector can still kick, mute and promote after the host role has moved on (rule 10).',
    edits: [
      ["id: newId('s'), host: p,", "id: newId('s'), host: p, founder: p,"],
      ["need(p.sector.host === p, 'NOT_HOST')", "need(p.sector.host === p || p.sector.founder === p, 'NOT_HOST')"],
    ],
  },
  'bans-leave-with-host': {
    what: 'When the host leaves and the role migrates, the ban list is lost and kicked pilots can return (rule 11).',
    edits: [['if (s.host === p) s.host = [...s.members][0];',
      'if (s.host === p) Object.assign(s, { host: [...s.members][0], banned: new Set() });']],
  },
  'rejoin-lifts-mute': {
    what: 'A muted pilot who leaves the sector and joins again can speak (rule 36).',
    edits: [['  s.members.delete(p);', '  s.members.delete(p);\n  s.muted.delete(p);']],
  },
  'offline-seat-resold': {
    what: 'Lingering offline members are not counted when somebody joins, so a sector can exceed max (rule 9).',
    edits: [['need(s.members.size < s.max,', 'need([...s.members].filter((q) => q.ws).length < s.max,']],
  },
  'last-ore-twice': {
    what: 'Yield goes by the ore left when the cycle began, so overlapping miners all get the last of it (rule 19).',
    edits: [
      ['mining: { rock, doneAt', 'mining: { rock, left: rock.left, doneAt'],
      ['Math.min(yieldOf(p), rock.left, freeHold(p))', 'Math.min(yieldOf(p), p.mining.left, freeHold(p))'],
      ['rock.left -= qty;', 'rock.left = Math.max(0, rock.left - qty);'],
    ],
  },
  'mine-on-the-move': {
    what: 'Flying away does not abort a mining cycle, which still pays out (rule 18).',
    edits: [['y: coord(m.y) };\n  stopMining(p);', 'y: coord(m.y) };']],
  },
  'negative-sale': {
    what: 'Selling a negative quantity of ore is accepted and buys ore from the station (rules 1, 27).',
    edits: [['  const qty = int(m.qty, 1, 1000);', '  const qty = int(m.qty, -1000, 1000);']],
  },
  'swap-shrinks-hold': {
    what: 'Fitting another module over an expander skips the cargo check and leaves the hold overfull (rules 21, 29).',
    edits: [['  need(total(p.cargo) <= holdOf({ slots })', '  if (!kind) need(total(p.cargo) <= holdOf({ slots })']],
  },
  'cannon-bonus-sticks': {
    what: 'Damage is recomputed only by fit, so a cannon keeps its bonus after unfit and even after sale (rule 30).',
    edits: [
      ["25 + 25 * fitted(p, 'cannon');", '25 + 25 * (p.cannons || 0);'],
      ['  refit(p, slot, kind);', "  refit(p, slot, kind);\n  p.cannons = fitted(p, 'cannon');"],
    ],
  },
  'same-module-swap-lost': {
    what: 'Fitting a module over one of the same kind destroys the one that was in the slot (rules 28, 29).',
    edits: [['if (old) p.locker[old]++;', 'if (old && old !== kind) p.locker[old]++;']],
  },
  'offer-switch': {
    what: "Changing an offer withdraws only one's own confirmation, so the partner is bound to new terms (rule 32).",
    edits: [['for (const side of p.trade.sides) side.confirmed = false;', 'sideOf(p).confirmed = false;']],
  },
  'trade-module-dupe': {
    what: 'Modules are not checked again at settlement, so one fitted or sold after the offer is copied (rule 33).',
    edits: [
      ['if (!owns(a.pilot, a.offer) || !owns(b.pilot, b.offer))',
        'if (t.sides.some((side) => !owns(side.pilot, { ...side.offer, modules: {} })))'],
      ['from[kind] -= n;', 'from[kind] = Math.max(0, from[kind] - n);'],
    ],
  },
  'trade-overfills-inviter': {
    what: "Settlement checks only the accepting pilot's hold, so the inviter's can overflow (rules 21, 33).",
    edits: [['if (!hasRoom(a, b) || !hasRoom(b, a))', 'if (!hasRoom(b, a))']],
  },
  'partial-scoop-dupe': {
    what: 'A crate that does not fit in the hold entirely keeps all of its ore after a scoop (rules 22, 28).',
    edits: [
      ['shift(crate.ore, p.cargo, taken);', 'shift({ ...crate.ore }, p.cargo, taken);'],
      ['if (total(crate.ore) === 0)', 'if (total(crate.ore) === total(taken))'],
    ],
  },
  'wreck-kill-farming': {
    what: 'A wreck can be shot, and each shot counts another kill and death (rules 23, 25).',
    edits: [["need(target.state === 'flying' &&", "need(target.state !== 'docked' &&"]],
  },
  'safe-zone-sniper': {
    what: 'Only the target is tested against the safe zone, so a ship inside it can shoot out (rule 24).',
    edits: [['need(distance(p, STATION) > SAFE_RANGE && distance(target', 'need(distance(target']],
  },
  'kicked-still-listens': {
    what: "A kicked pilot keeps receiving the sector's chat (rule 13).",
    edits: [
      ['  p.sector.banned.add(target);', '  p.sector.banned.add(target);\n  (p.sector.stale ??= []).push(target);'],
      ['for (const to of s.members) deliver(', 'for (const to of [...s.members, ...s.stale ?? []]) deliver('],
    ],
  },
  'block-is-case-sensitive': {
    what: 'The block list stores the name as typed, so a block in another case says ok but does nothing (rules 3, 37).',
    edits: [["'delete'](other.name);", "'delete'](m.name);"]],
  },
};
