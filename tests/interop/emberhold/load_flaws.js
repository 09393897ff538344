// What only a swarm brings out: node ../variant.js emberhold NAME
"use strict";

module.exports = {
  // Tidying up is put off while many are online, and never made up for.
  "busy-rooms-stay": [["return void rooms.delete(room.id);", "return void (online.size < 10 && rooms.delete(room.id));"]],
  "busy-chat-goes-to-all": [["broadcast(audience, 'chatMessage'", "broadcast(online.size < 10 ? audience : online.values(), 'chatMessage'"]],
  "busy-ticks-stop": [["room.state !== 'playing' || !room.dirty", "room.state !== 'playing' || !room.dirty || online.size >= 10"]],
};
