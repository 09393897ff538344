// What only a swarm brings out: node ../variant.js emberhold NAME
"use strict";

module.exports = {
  // Tidying up is put off while many are online, and never made up for.
  "busy-rooms-stay": [["return void rooms.delete(room.id);", "return void (online.size < 10 && rooms.delete(room.id));"]],
};
