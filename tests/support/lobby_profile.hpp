#pragma once

#include <string>

// A small game with a host, two phases, events for state and no sequence numbers.
inline const std::string lobby_profile = R"(version = 1
[[join]]
connect = "/"
await = { "/t" = "hello" }
capture = { me = "/id" }
[roles]
host = 1
guest = "rest"
spy = { when = { "/role" = "spy" } }
[phases]
lobby = { "/stage" = "lobby" }
game = { "/stage" = "game" }
[room]
join = "join"
leave = "leave"
kick = "kick"
most = 2
open = "lobby"
bans = true
[[lobby]]
call = "start"
[reply]
refused = { "/t" = "no" }
[state]
values = ["stage", "people", "topic", "role", "place", "hand"]
initial = { stage = "lobby" }
private = ["role", "hand"]
disclosed.role = { when = { "/revealed" = true } }
hidden.place = { from = "spy" }
entities.pawn = { id = "/id", owner = "/id" }
[[state.on]]
when = { "/t" = "room" }
set = { stage = "/stage", people = "/people", topic = "/topic" }
upsert = { pawn = "/pawns" }
[[state.on]]
when = { "/t" = "deal" }
set = { role = "/role", place = "/place", hand = "/hand" }
[commands.join]
send = '{"t":"join"}'
accepted = { "/t" = "joined" }
[commands.leave]
send = '{"t":"leave"}'
[commands.kick]
send = '{"t":"kick","who":${who}}'
slots.who = { seat = "rival" }
by = "host"
[commands.start]
send = '{"t":"start"}'
by = "host"
during = "lobby"
[commands.topic]
send = '{"t":"topic","to":${to}}'
slots.to = { text = [1, 9] }
during = "lobby"
[commands.say]
send = '{"t":"say"}'
by = "member"
announced = { "/t" = "said", "/by" = "${me}" }
[commands.hop]
send = '{"t":"hop","id":${me}}'
by = "member"
[commands.play]
send = '{"t":"play","card":${card}}'
slots.card = { from = "hand" }
[commands.order]
send = '{"t":"order","lines":${lines}}'
slots.lines = { list = [1, 3], unique = "item", fields = { item = { one_of = ["a", "b"] }, n = { integer = [1, 5] } } }
accepted = { "/t" = "ordered" }
[promises]
errors = { when = { "/t" = "oops" }, close = 1011 }
)";
