// Not a flaw to find: a server about which a review can conclude nothing.
"use strict";
module.exports = {
  "refuses-everything": { edit: ["OPS[request.op](room, player, request.data);", 'demand(false, "bad_request");'] },
};
