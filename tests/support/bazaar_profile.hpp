#pragma once

#include <string>

// A small game with goods, a trade, a gift, a spell, gear and whispers.
inline const std::string bazaar_profile = R"(version = 1
[[join]]
connect = "/"
await = { "/t" = "hello" }
capture = { me = "/id" }
[room]
join = "join"
leave = "leave"
roster = "/people/*"
drop = "100ms"
[reply]
refused = { "/t" = "no" }
[state]
balances = "gold"
values = ["bag", "worn", "power", "deal", "people"]
private = ["gold", "bag", "worn", "power"]
entities.hero = { id = "/id", owner = "/id" }
[state.conserved]
gold = "/gold"
goods = [{ in = "/bag/*", by = "key" }, "/worn"]
[[state.on]]
when = { "/t" = ["state", "show"] }
set = { gold = "/gold", bag = "/bag", worn = "/worn", power = "/power", deal = "/deal", people = "/people" }
upsert = { hero = "/heroes" }
[movement]
position = ["/my/hero/x", "/my/hero/y"]
command = "walk"
to = ["x", "y"]
speed = 2
burst = 2
[workflows.trade]
terms = "/deal"
steps = [
  { by = "a", call = "invite" },
  { by = "b", call = "offer", only = true, needed = true },
  { by = "a", call = "accept", agrees = true },
  { by = "b", call = "accept", agrees = true },
]
[always]
modest = { "/power" = { at_most = 20 } }
[sometimes]
strong = { "/power" = { above = 9 } }
[commands.join]
send = '{"t":"join"}'
[commands.leave]
send = '{"t":"leave"}'
accepted = { "/t" = "ok" }
[commands.buy]
send = '{"t":"buy","what":${what},"n":${n}}'
slots = { what = { one_of = ["hat", "egg"] }, n = { integer = [1, 9] } }
cost.gold = { by = "what", prices = { hat = 10, egg = 1 }, times = "n" }
gain.goods = { kind = "${what}", times = "n" }
accepted = { "/t" = "ok" }
[commands.gift]
send = '{"t":"gift"}'
gain.gold = 5
once = "account"
accepted = { "/t" = "ok" }
[commands.walk]
send = '{"t":"walk","x":${x},"y":${y}}'
slots = { x = { number = [0, 99] }, y = { number = [0, 99] } }
accepted = { "/t" = "ok" }
[commands.zap]
send = '{"t":"zap","at":${at}}'
slots.at = { rival = "hero" }
requires = { "/slots/at/alive" = true }
within = { of = "at", distance = 5 }
cooldown = "5s"
accepted = { "/t" = "ok" }
[commands.wear]
send = '{"t":"wear"}'
accepted = { "/t" = "ok" }
[commands.doff]
send = '{"t":"doff"}'
undoes = { command = "wear", state = "worn", restores = "power" }
accepted = { "/t" = "ok" }
[commands.invite]
send = '{"t":"invite","whom":${whom}}'
slots.whom = { seat = "rival" }
accepted = { "/t" = "ok" }
[commands.offer]
send = '{"t":"offer"}'
accepted = { "/t" = "ok" }
[commands.accept]
send = '{"t":"accept"}'
accepted = { "/t" = "ok" }
[commands.whisper]
send = '{"t":"whisper","to":${to},"text":${text}}'
slots = { to = { seat = "rival" }, text = { text = [1, 40] } }
heard_by = "named"
accepted = { "/t" = "ok" }
[promises]
owned = "from"
)";

// Another, with numbered replies, names, a hand of cards, a market and a block list that the server never shows.
inline const std::string parlour_profile = R"(version = 1
[secrets]
key = { fresh = true }
[[join]]
connect = "/"
[[join]]
signup = true
send = '{"t":"register","key":${key}}'
await = { "/t" = "hello" }
capture = { me = "/id" }
[[join]]
again = true
send = '{"t":"login","id":${me},"key":${key}}'
[reply]
seq = "/re"
accepted = { "/ok" = true }
reason = "/why"
throttled = "slow"
[state]
balances = "gold"
values = ["name", "hand", "ready", "blocked"]
private = ["gold", "hand"]
one_of_a_kind = "hand"
initial = { blocked = {} }
distinct.name = "ignoring-case"
changed_by.name = "rename"
conserved.gold = "/gold"
entities.lot = { id = "/id", owner = "me" }
[[state.on]]
when = { "/t" = ["state", "show"] }
set = { gold = "/gold", name = "/name", hand = "/hand", ready = "/ready" }
replace = { lot = "/lots" }
[[state.on]]
when = { "/$obeyed" = "block" }
set = { "blocked/${/whom}" = { is = true } }
[commands.rename]
send = '{"n":${seq},"t":"rename","name":${name}}'
slots.name = { text = [1, 16] }
[commands.stake]
send = '{"n":${seq},"t":"stake","table":{"sum":${sum}}}'
slots.sum = { integer = [1, 9], optional = true }
ensures = { "/ready/*" = false }
[commands.fold]
send = '{"n":${seq},"t":"fold"}'
discards = true
[commands.buy]
send = '{"n":${seq},"t":"buy","lot":${lot}}'
slots.lot = { rival = "lot" }
cost.gold = { by = "lot", field = "/price", tax = { share = 0.1, round = "up" } }
[commands.block]
send = '{"n":${seq},"t":"block","whom":${whom}}'
slots.whom = { seat = "rival" }
rate = { most = 4, window = "2s", sliding = true, shared = "social" }
[commands.wave]
send = '{"n":${seq},"t":"wave"}'
rate = { most = 4, window = "2s", sliding = true, shared = "social" }
[promises]
rate = { most = 50, window = "1s", per = "connection" }
)";
