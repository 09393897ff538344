// Two players in one thorough game, by README.md alone.
// usage: node play.js BASE_URL
/* global fetch */
"use strict";
const WebSocket = require("ws");
const base = new URL(process.argv[2]).origin;
const sleep = (ms) => new Promise((r) => setTimeout(r, ms));
const stack = (itemId, qty) => ({ itemId, qty });

async function signIn(name) {
  const response = await fetch(`${base}/api/guest`, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ name }) });
  const { playerId, token } = await response.json();
  const ws = new WebSocket(`${base.replace(/^http/, "ws")}/ws`), last = {};
  ws.on("message", (data) => {
    const m = JSON.parse(data);
    last[m.type] = m;
    if (m.type === "error") console.log(`${name}: ${m.request} refused (${m.code})`);
  });
  await new Promise((resolve, reject) => ws.on("open", resolve).on("error", reject));
  const act = (type, fields) => { ws.send(JSON.stringify({ type, ...fields })); return sleep(60); };
  const take = async (type) => {
    for (let i = 0; !last[type]; i++) { if (i > 300) throw new Error(`${name} got no ${type}`); await sleep(10); }
    const m = last[type]; delete last[type]; return m;
  };
  await act("login", { token }); await take("welcome");
  return Object.assign(act, { id: playerId, take, close: () => ws.close(1000) });
}

(async () => {
  const a = await signIn("Ada"), b = await signIn("Bob");
  for (const p of [a, b]) {
    await p("ping"); await p("getInventory"); await p("claimReward", { rewardId: "welcome" });
    await p("equip", { itemId: "founder_ring" }); await p("equip", { itemId: "sword" });
  }
  await a("buy", stack("axe", 1)); await a("equip", { itemId: "axe" }); await a("sell", { ...stack("sword", 1), price: 30 });
  await b("buy", stack("axe", 5)); // a mistake: too dear
  await b("buy", stack("mail_shirt", 1)); await b("equip", { itemId: "mail_shirt" }); await b("buy", stack("potion", 2));
  await b("sell", { ...stack("ore", 3), price: 2 }); await b("unequip", { slot: "ring" });
  await a("chat", { channel: "global", text: "Anyone for a duel?" });
  await a("createRoom", { name: "Ada's arena", password: "ember" });
  const roomId = (await a.take("roomJoined")).room.id, join = { roomId, password: "ember" };
  await a("chat", { channel: "whisper", to: b.id, text: "The password is ember" });
  await b("listRooms"); await b("joinRoom", join); await b("chat", { channel: "party", text: "Hi! Trade first?" });
  const trade = async (from, to) => {
    await from("tradeRequest", { playerId: to.id });
    const { tradeId } = await to.take("tradeRequested");
    await to("tradeJoin", { tradeId }); return { tradeId };
  };
  let t = await trade(a, b);
  await a("tradeOffer", { ...t, gold: 10, items: [stack("ore", 4)] }); await b("tradeOffer", { ...t, items: [stack("potion", 1)] });
  await a("tradeAccept", t); await b("tradeOffer", { ...t, gold: 2, items: [stack("potion", 2)] });
  await a("tradeAccept", t); await b("tradeAccept", t); await a.take("tradeCompleted");
  t = await trade(b, a);
  await b("tradeOffer", { ...t, gold: 5 }); await a("tradeCancel", t);
  for (const [from, to, gift] of [[a, b, { gold: 15, items: [stack("ore", 2)] }], [b, a, { items: [stack("potion", 1)] }]]) {
    await from("sendMail", { to: to.id, subject: "Good luck", ...gift });
    await to("listMail"); await to("claimMail", { mailId: (await to.take("mailReceived")).mail.id }); await to.take("mailClaimed");
  }
  await a("startMatch"); // a mistake: Bob is not ready
  await b("setReady", { ready: true }); await a("startMatch"); await a.take("matchStarted");
  await b("cast", { ability: "fireball", targetId: a.id }); await a("useItem", { itemId: "potion" });
  for (let i = 1; i <= 8; i++) { await a("move", { x: 45 + i / 2, y: 50 + i / 8 }); await b("move", { x: 55 - i / 2, y: 50 }); }
  await a("cast", { ability: "strike", targetId: b.id }); await b("cast", { ability: "strike", targetId: a.id });
  await a("cast", { ability: "fireball", targetId: b.id }); await a("useItem", { itemId: "potion" }); await b("useItem", { itemId: "potion" });
  for (let i = 0; i < 2; i++) { await sleep(1020); await a("cast", { ability: "strike", targetId: b.id }); }
  await a.take("playerDied"); await b("chat", { channel: "party", text: "gg" });
  await b("leaveRoom"); await a("leaveRoom"); await a.take("roomLeft");
  a.close(); b.close();
})().catch((e) => { console.error(e); process.exit(1); });
