'use strict';
// Each flaw is a list of [oldText, newText] edits of server.js. Every oldText must match exactly once.
module.exports = {
  'offer-repeats-card': {
    what: 'A swap offer may list one Card several times, and the partner receives a copy for each (rule 9).',
    edits: [[
      'const cards = ownCards(user, msg.cards ?? [], 0, MAX_OFFER);',
      `const ids = msg.cards ?? [];
  need(Array.isArray(ids) && ids.length <= MAX_OFFER, 'bad_request');
  const cards = ids.map((id) => ownCard(user, id));`,
    ]],
  },
  'confirmation-survives-change': {
    what: "Changing an offer leaves the partner's confirmation standing, so a swap closes on unseen terms (rule 16).",
    edits: [['for (const side of swap.sides) side.confirmed = false;', 'offerOf(user).confirmed = false;']],
  },
  'forge-offered-cards': {
    what: 'Cards in a swap offer can be forged, and the partner still receives them (rule 15).',
    edits: [["  need(!parts.some((card) => onOffer(user, card)), 'card_locked');\n", '']],
  },
  'stake-offered-chips': {
    what: 'Chips locked in a swap offer can be staked, so the swap can then overdraw the balance (rules 6, 15).',
    edits: [['spendable(player) >= table.stake', 'player.chips >= table.stake']],
  },
  'swap-overfills-inviter': {
    what: "A swap checks only the invited side for room, so the inviter's collection can pass 20 (rules 10, 17).",
    edits: [['if (!fits(a, b) || !fits(b, a))', 'if (!fits(b, a))']],
  },
  'negative-gift': {
    what: 'A gift of a negative amount takes chips from the recipient (rule 8).',
    edits: [['const amount = int(msg.chips, 1, MAX_AMOUNT);', 'const amount = int(msg.chips, -Infinity, MAX_AMOUNT);']],
  },
  'pack-paid-on-opening': {
    what: 'A pack is charged only when it opens, so its price can be spent again meanwhile (rules 6, 12).',
    edits: [
      ['  user.chips -= PACK_PRICE;\n', ''],
      ['    user.incoming -= PACK_SIZE;', '    user.incoming -= PACK_SIZE;\n    user.chips -= PACK_PRICE;'],
    ],
  },
  'pack-lost-offline': {
    what: 'A paid pack is never delivered if the buyer is offline when it opens (rule 12).',
    edits: [[
      '    const cards = Array.from({ length: PACK_SIZE }',
      '    if (!user.ws) return;\n    const cards = Array.from({ length: PACK_SIZE }',
    ]],
  },
  'relog-resets-bonus': {
    what: 'Disconnecting clears the bonus cooldown (rules 5, 7).',
    edits: [['  user.ws = null;\n', '  user.ws = null;\n  user.bonusAt = -Infinity;\n']],
  },
  'two-live-sessions': {
    what: 'A second login leaves the older connection open and able to act (rule 4).',
    edits: [["  if (old) {\n    old.user = null;\n    old.close(4001, 'replaced');\n  }\n", '']],
  },
  'grace-timer-outlives-login': {
    what: 'A player who reconnects in time is still thrown off the table when the grace period ends (rule 25).',
    edits: [['  clearTimeout(user.graceTimer);\n', '']],
  },
  'resume-shows-hands': {
    what: "The reply to a login during a round carries every player's hand (rule 28).",
    edits: [[
      '  attach(ws, user);\n  return { me: snapshot(user) };',
      `  attach(ws, user);
  const me = snapshot(user);
  me.table?.round?.players.forEach((player, i) => { player.cards = user.table.round.hands[i].cards; });
  return { me };`,
    ]],
  },
  'watchers-see-redraw': {
    what: 'Watchers are told which card a player drew (rule 28).',
    edits: [[
      "announce(table, 'redrew', { name: user.name });",
      `for (const member of table.members) {
    const card = table.seats.includes(member) ? undefined : drawn;
    tell(member, 'redrew', { table: table.id, name: user.name, card });
  }`,
    ]],
  },
  'redraw-out-of-turn': {
    what: "A player can redraw during somebody else's turn (rule 29).",
    edits: [
      ['function myMove(user, card) {', 'function myMove(user, card, endsTurn = true) {'],
      ["need(round.turn === hand, 'not_your_turn');", "need(!endsTurn || round.turn === hand, 'not_your_turn');"],
      ['myMove(user, msg.card);\n  need(!hand.redrawn', 'myMove(user, msg.card, false);\n  need(!hand.redrawn'],
    ],
  },
  'odd-chip-vanishes': {
    what: 'When a shared pot does not divide evenly, the odd chips are paid to nobody (rules 6, 34).',
    edits: [['share + (i === 0 ? round.pot % winners.length : 0)', 'share']],
  },
  'leaver-stalls-round': {
    what: 'If a player leaves on their own turn and two or more remain, the turn never passes on (rules 32, 33).',
    edits: [
      ['if (hand) fold(table, hand);', 'if (hand) fold(table, hand, true);'],
      ['function fold(table, hand) {', 'function fold(table, hand, leaving) {'],
      [
        '  else if (round.turn === hand) advance(table);',
        `  else if (round.turn === hand && leaving) clearTimeout(round.timer);
  else if (round.turn === hand) advance(table);`,
      ],
    ],
  },
  'relog-extends-turn': {
    what: 'Logging in again on your own turn restarts the turn clock, so a round can be held up forever (rule 32).',
    edits: [[
      '  ws.user = user;\n',
      '  ws.user = user;\n  if (user.table?.round?.turn.user === user) user.table.round.timer.refresh();\n',
    ]],
  },
  'stake-raised-after-ready': {
    what: 'Players stay ready when the host changes the stake, and are charged one they never agreed to (rule 24).',
    edits: [['MAX_STAKE);\n  table.ready.clear();', 'MAX_STAKE);']],
  },
  'kick-live-player': {
    what: 'The host can kick an opponent in the middle of a round and so take the pot (rule 23).',
    edits: [["  need(!liveHand(target), 'round_running');\n", '']],
  },
  'watch-skips-code': {
    what: 'A locked table can be joined as a watcher without its code (rule 20).',
    edits: [['need(table.code === null || table.code === code,', 'need(watch || !table.code || table.code === code,']],
  },
  'founder-keeps-powers': {
    what: "A table's creator keeps the host's powers after the role has passed to another (rule 22).",
    edits: [
      ['...settings, host: user,', '...settings, host: user, founder: user,'],
      ["need(table.host === user, 'not_host');", "need(table.host === user || table.founder === user, 'not_host');"],
    ],
  },
  'sit-at-full-table': {
    what: 'A watcher can sit down at a table whose seats are all taken (rule 19).',
    edits: [[
      "'already_seated');\n  needSeat(table);",
      `'already_seated');
  need(!table.round, 'round_running');
  need(table.seats.length <= table.size, 'table_full');`,
    ]],
  },
  'rejoin-clears-mute': {
    what: 'Leaving a table and joining it again lifts a mute (rule 36).',
    edits: [["  tell(user, 'table.left',", "  table.muted.delete(user);\n  tell(user, 'table.left',"]],
  },
  'kicked-still-hears': {
    what: "A kicked player goes on receiving the table's talk (rules 26, 35).",
    edits: [[
      '  for (const member of table.members) {\n    if (!member.blocked',
      '  for (const member of [...table.members, ...table.banned]) {\n    if (!member.blocked',
    ]],
  },
  'null-frame-crash': {
    what: 'A frame holding the JSON value null crashes the server (rule 1).',
    edits: [[' || msg === null || ', ' || ']],
  },
};
