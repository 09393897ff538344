// One plot of land to each player, in plain JSON. Its flaws show only before the greeting, at a later command, or in
// what it prints.
"use strict";
const { flawed, within } = require("../peers/rules.js");
const { host, onMessage } = require("./host.js");

const CROPS = ["rye", "oats", "flax"];
let players = 0;

function obey(plot, { t, crop }) {
  if (t === "sow" && Number.isInteger(crop) && (within(crop, 0, 2) || flawed("keeps-any-crop"))) plot.crop = crop;
  if (t === "reap") plot.reaped += CROPS[plot.crop].length;
}

host((socket) => {
  let plot;
  onMessage(socket, (frame) => {
    let message;
    try {
      message = JSON.parse(frame);
      if (message === null && !flawed("reads-null")) return;
      if (message.t === "hello") plot ??= { owner: `p${++players}`, crop: 2, reaped: 0 };
    } catch (error) {
      return error instanceof SyntaxError || console.log(`uncaught: ${error.message}`);
    }
    if (plot || flawed("assumes-a-greeting")) obey(plot, message);
    if (message.t === "hello" || message.t === "look") socket.send(JSON.stringify({ plot }));
  });
});
