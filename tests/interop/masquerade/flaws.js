// @ts-check
'use strict';
/** @type {Record<string, {name: string, what: string, edits: [string, string][]}>} */
module.exports = {
  m1: {
    name: 'refused deck is kept',
    what: 'configure stores the deck before checking its total, so a refused deck still replaces the old one.',
    edits: [
      ['    me.room.deck = cards;\n', ''],
      ['    if (cards.reduce(', '    me.room.deck = cards;\n    if (cards.reduce('],
    ],
  },
  m2: {
    name: 'token survives a kick',
    what: "A kicked player's token still reads the room's live state over HTTP.",
    edits: [
      ['function remove(player) {', 'function remove(player, kicked) {'],
      ['  tokens.delete(player.token);', '  if (!kicked) tokens.delete(player.token);'],
      ['return remove(target);', 'return remove(target, true);'],
    ],
  },
  m3: {
    name: 'omitted password',
    what: 'The password is compared only when one is sent, so omitting it opens a locked room.',
    edits: [['room.password !== null && password !==', 'room.password && password && password !==']],
  },
  m4: {
    name: 'vision shown to all',
    what: "By day everybody's state carries the seer's vision, which gives away one player's role.",
    edits: [["me.role === 'seer' ? me.target : null", "players.find((p) => p.role === 'seer')?.target"]],
  },
  m5: {
    name: 'guest acts at night',
    what: 'Night actions do not check the role, so a guest may curse, peek or protect, and any role may use any.',
    edits: [
      ["  if (me.role !== role) return no('wrong role');\n", ''],
      ['  me.target = target;\n', '  me.target = target;\n  me.used = role;\n'],
      ["me.role === 'seer' ?", "me.used === 'seer' ?"],
    ],
  },
  m6: {
    name: 'anyone resets',
    what: 'reset lacks the host check, so any player wipes the result and returns the room to the lobby.',
    edits: [["reset(me) {\n    if (!isHost(me)) return no('host only');", 'reset(me) {']],
  },
  m7: {
    name: 'null card crash',
    what: 'A null entry in the deck list is destructured and ends the process.',
    edits: [["      if (!isObject(entry)) return no('bad deck');\n", '']],
  },
  m8: {
    name: 'kick across rooms',
    what: 'kick looks the id up among all players, so the host of one room kicks a player out of another.',
    edits: [['find(me.room, playerId)', '[...tokens.values()].find((p) => p.id === playerId)']],
  },
};
