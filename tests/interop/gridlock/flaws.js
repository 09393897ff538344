// @ts-check
'use strict';
/** @type {Record<string, {name: string, what: string, edits: [string, string][]}>} */
module.exports = {
  g1: {
    name: 'slide out of turn',
    what: 'slide lacks the turn check that place has, so a player moves twice running.',
    edits: [[
      "if (room.turn !== seat) return fail(client, 'not your turn');\n      const { from, to } = msg;",
      'const { from, to } = msg;',
    ]],
  },
  g2: {
    name: 'spectator resigns',
    what: 'resign does not check for a seat, so a spectator ends the game in favour of seat 0.',
    edits: [["if (seat >= 0 && room.phase === 'playing') finish", "if (room.phase === 'playing') finish"]],
  },
  g3: {
    name: 'fractional cell',
    what: 'A cell such as 1.5 passes the range check; it is broadcast as placed and passes the turn.',
    edits: [[' && Number.isInteger(v)', '']],
  },
  g4: {
    name: 'one-sided rematch',
    what: 'Rematch offers are counted, not the players who made them, so asking twice starts a new game.',
    edits: [['      if (room.rematch.includes(seat)) return;\n', '']],
  },
  g5: {
    name: 'chat after leaving',
    what: 'Chat goes to the last room entered, so someone who has left still talks in it.',
    edits: [
      ['  client.room = room;\n', '  client.room = client.chatRoom = room;\n'],
      [
        'return onLobby(client, msg);\n  const room = client.room;',
        "return onLobby(client, msg);\n  const room = msg.type === 'chat' ? client.chatRoom : client.room;",
      ],
    ],
  },
  g6: {
    name: 'oversized frame crash',
    what: "Sockets have no 'error' listener, so a frame over maxPayload or with bad UTF-8 ends the process.",
    edits: [["  ws.on('error', () => {});\n", '']],
  },
  g7: {
    name: 'move after resignation',
    what: 'place infers the phase from the turn, which resigning does not clear, so play goes on after the end.',
    edits: [
      ['  room.turn = null;\n', "  if (reason !== 'resign') room.turn = null;\n"],
      [
        "case 'place': {\n      if (seat < 0 || room.phase !== 'playing') return;",
        "case 'place': {\n      if (seat < 0 || room.turn === null) return;",
      ],
    ],
  },
  g8: {
    name: 'room outlives its last spectator',
    what: 'Only a departing player frees a room; when a spectator is last out it stays for ever and can be joined.',
    edits: [['if (!room.seats.some(Boolean) &&', 'if (seat >= 0 && !room.seats.some(Boolean) &&']],
  },
};
