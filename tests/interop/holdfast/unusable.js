// No flaws to find: servers about which a run can conclude nothing.
"use strict";
module.exports = {
  "refuses-everything": { edit: ["OPS[request.op](room, player, request.data);", 'demand(false, "bad_request");'] },
  "rare-logins": {
    edit: [
      "const ticket = crypto.randomUUID();",
      `server.logins = (server.logins ?? 0) + 1;
      if (server.logins > 30 && server.logins % 10) return response.writeHead(429, { "retry-after": "1" }).end();
      const ticket = crypto.randomUUID();`,
    ],
  },
};
