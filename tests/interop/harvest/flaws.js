'use strict';
module.exports = {
  'negative-deposit': {
    what: 'A negative deposit is accepted, so any member can pull coins out of the co-op fund (rules 3, 4, 32).',
    edits: [['given = int(m.coins, 1, MAX_COINS);', 'given = int(m.coins, -MAX_COINS, MAX_COINS);']],
  },
  'fractional-purchase': {
    what: 'A market purchase accepts a fractional quantity, leaving fractions of items and coins (rules 3, 4).',
    edits: [
      ['const count = int(m.qty, 1, MAX_QTY), quoted', 'const count = m.qty, quoted'],
      ["need(l.seller !== p, 'forbidden');",
        "need(typeof count === 'number' && count >= 1 && count <= MAX_QTY, 'bad_request');\n" +
        "    need(l.seller !== p, 'forbidden');"],
    ],
  },
  'daily-after-relog': {
    what: 'Resuming an account forgets the last daily claim, so the reward is paid again that day (rules 7, 11).',
    edits: [['attach(ws, tokens.get(m.token));', 'attach(ws, tokens.get(m.token));\n    ws.player.lastDaily = 0;']],
  },
  'ghost-session': {
    what: 'A replaced connection is told so but stays open and can still act for the account (rule 6).',
    edits: [['    old.player = null;\n', ''], ["    old.close(4000, 'replaced');\n", '']],
  },
  'rename-case-twin': {
    what: "Renaming looks up the name as typed, so another player's name can be taken by using capitals (rule 5).",
    edits: [['names.get(wanted.toLowerCase());', 'names.get(wanted);']],
  },
  'visit-shows-purse': {
    what: "Visiting a co-op mate's farm returns their private view, with coins, barn and block list (rule 8).",
    edits: [['return { farm: publicView(find(players, m.player)) };',
      'const host = find(players, m.player);\n' +
      '    return { farm: p.coop && host.coop === p.coop ? ownView(host) : publicView(host) };']],
  },
  'null-frame-crash': {
    what: 'A frame holding the JSON value null throws outside the error handler and ends the server (rule 1).',
    edits: [
      ['isBinary ? null : JSON.parse', 'isBinary ? {} : JSON.parse'],
      ["return m !== null && typeof m === 'object'", "return typeof m === 'object'"],
    ],
  },
  'strangers-water': {
    what: "Two players who are both in no co-op count as mates and can water each other's plots (rule 15).",
    edits: [['(p.coop && p.coop === owner.coop)', 'p.coop === owner.coop']],
  },
  'xp-from-full-barn': {
    what: 'A harvest refused for a full barn still grants its XP, and can be repeated at will (rules 2, 10).',
    edits: [['store(p, { [plot.crop]: crop.yield });\n    p.xp += crop.xp;',
      'p.xp += crop.xp;\n    store(p, { [plot.crop]: crop.yield });']],
  },
  'failed-craft-eats-input': {
    what: 'A job refused for lack of its second ingredient has already consumed the first (rule 2).',
    edits: [['take(p, scale(recipe.needs, batches));',
      'for (const [item, qty] of Object.entries(recipe.needs)) take(p, { [item]: qty * batches });']],
  },
  'cancel-drops-wrong-job': {
    what: 'Cancelling refunds the named job but removes the newest, so a big job is refunded and kept (rule 18).',
    edits: [['p.jobs.splice(p.jobs.indexOf(job), 1);', 'p.jobs.pop();']],
  },
  'expiry-returns-sold-stock': {
    what: 'A partly sold listing that expires mails back its original quantity, duplicating items (rule 22).',
    edits: [
      ['item, qty, price, endsAt: now + LISTING_MS };', 'item, qty, listed: qty, price, endsAt: now + LISTING_MS };'],
      ["'expired', 0, { [l.item]: l.qty }", "'expired', 0, { [l.item]: l.listed }"],
    ],
  },
  'price-switch': {
    what: 'A purchase quoting an older, lower price goes through and is charged the raised price (rule 20).',
    edits: [["need(quoted === l.price, 'price_changed');", "need(quoted <= l.price, 'price_changed');"]],
  },
  'reprice-any-listing': {
    what: "Anyone with an open listing of their own can reprice any other seller's listing (rule 19).",
    edits: [["need(l.seller === p, 'forbidden');\n    l.price = price;",
      "need(soldBy(listings, p).length > 0, 'forbidden');\n    l.price = price;"]],
  },
  'tax-rounds-down': {
    what: 'The sales tax is rounded down, so small sales are untaxed and others pay a coin too little (rule 21).',
    edits: [['Math.ceil(coins / 10)', 'Math.floor(coins / 10)']],
  },
  'offline-outbid-lost': {
    what: 'A bidder who is offline when outbid never gets the bid back (rules 7, 24).',
    edits: [["if (a.bidder) post(a.bidder, 'outbid'", "if (a.bidder && a.bidder.ws) post(a.bidder, 'outbid'"]],
  },
  'no-last-call': {
    what: 'Only the first bid can extend an auction, so a last-moment overbid leaves no time to answer (rule 25).',
    edits: [
      ['    a.endsAt = Math.max(a.endsAt, now + LAST_CALL_MS);\n', ''],
      ['    a.bid = amount;\n',
        '    if (!a.bidder) a.endsAt = Math.max(a.endsAt, now + LAST_CALL_MS);\n    a.bid = amount;\n'],
    ],
  },
  'claim-race': {
    what: 'A claimed letter is removed a moment later, so claims sent back to back each pay out (rule 27).',
    edits: [['p.mail.delete(letter.id);',
      'letter.claimed = true;\n    setTimeout(() => p.mail.delete(letter.id), 25);'],
    ['letters: p.mail.size,', 'letters: [...p.mail.values()].filter((letter) => !letter.claimed).length,'],
    ['[...p.mail.values()].slice(0, PAGE)', '[...p.mail.values()].filter((letter) => !letter.claimed).slice(0, PAGE)']],
  },
  'full-barn-letter-coins': {
    what: 'Claiming a mixed gift with a full barn pays its coins, fails, and keeps the letter (rules 2, 27).',
    edits: [['store(p, letter.items);\n    p.coins += letter.coins;',
      'p.coins += letter.coins;\n    store(p, letter.items);']],
  },
  'coop-overfill': {
    what: 'Co-op size is checked on inviting and not on joining, so stacked invitations overfill it (rule 28).',
    edits: [
      ["    need(c.members.size < COOP_SIZE, 'coop_full');\n", ''],
      ['c.invites.add(guest);', "need(c.members.size < COOP_SIZE, 'coop_full');\n    c.invites.add(guest);"],
    ],
  },
  'steward-kicks-steward': {
    what: 'A steward can kick another steward of equal rank (rule 30).',
    edits: [['need(RANK[c.members.get(p)] > RANK[c.members.get(target)],',
      'need(target !== p && RANK[c.members.get(p)] >= RANK[c.members.get(target)],']],
  },
  'draw-limit-reset': {
    what: "Setting a member's role clears what they withdrew today, defeating the daily limit (rule 32).",
    edits: [['c.members.set(target, role);', 'c.members.set(target, role);\n    target.drawn = 0;']],
  },
  'kicked-still-listens': {
    what: "A kicked player goes on receiving the co-op's chat (rules 31, 34).",
    edits: [
      ['dropMember(c, target);', 'dropMember(c, target);\n    c.stale = [...(c.stale || []), target];'],
      ["audience = [...coopOf(p, 'member').members.keys()];",
        "audience = new Set([...coopOf(p, 'member').members.keys(), ...(p.coop.stale || [])]);"],
    ],
  },
  'chat-name-spoof': {
    what: 'A name field added to a chat request replaces the name that the audience sees (rules 3, 33).',
    edits: [['from: p.id, name: p.name, text };',
      "from: p.id, name: typeof m.name === 'string' ? m.name : p.name, text };"]],
  },
  'rename-sheds-blocks': {
    what: "Renaming removes a player from everyone's block list (rule 35).",
    edits: [['p.name = wanted;',
      'p.name = wanted;\n    for (const other of players.values()) other.blocked.delete(p.id);']],
  },
};
