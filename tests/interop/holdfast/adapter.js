// Holdfast's plain JSON by way of an adapter, which must change no verdict.
"use strict";
const { serve } = require("foulplay-adapter");

// As strict as the server's socket: bad UTF-8 throws, and a byte order mark stays.
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

serve({
  decode: (frame) => [JSON.parse(frame)],
  encode: (message) => JSON.stringify(message),
  readback(frame) {
    const request = JSON.parse(utf8.decode(frame));
    if (!Number.isSafeInteger(request?.id) || typeof request.op !== "string") throw new Error("not a request");
    return request;
  },
});
