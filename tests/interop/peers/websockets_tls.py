"""Apiary, on python3-websockets behind TLS: an API key, a session cookie, an Origin, a subprotocol, request ids that
are strings, and no way back to a seat. usage: websockets_tls.py CERTIFICATE KEY"""
import asyncio
import http
import json
import os
import secrets
import ssl
import sys

import websockets

FLAW = os.environ.get("FLAW")
sessions = set()
apiaries = {}


def within(value, low, high):
    return type(value) in (int, float) and low <= value <= high and value == int(value)


async def screen(path, headers):
    if path == "/login":
        if headers.get("X-Api-Key") != os.environ["APIARY_KEY"]:
            return http.HTTPStatus.FORBIDDEN, [], b""
        session = secrets.token_hex(16)
        sessions.add(session)
        return http.HTTPStatus.OK, [("Set-Cookie", f"session={session}; Secure; HttpOnly")], b""
    given = headers.get("Cookie", "").removeprefix("session=")
    if given in sessions or (FLAW == "cookie-prefix" and len(given) > 8 and any(each.startswith(given) for each in sessions)):
        return None
    return http.HTTPStatus.UNAUTHORIZED, [], b""


def play(hives, keeper, request):
    """Returns why it refuses, if it does."""
    if request.get("do") == "look":
        return None
    hive = next((each for each in hives if each["id"] == request.get("hive")), None)
    if hive is None or request.get("do") not in ("move", "feed"):
        return "bad_request"
    if hive["keeper"] != keeper["name"] and not (FLAW == "feed-any-hive" and request["do"] == "feed"):
        return "not_yours"
    if request["do"] == "move":
        if not within(request.get("row"), 0, 30):
            return "bad_request"
        hive["row"] = int(request["row"])
        return None
    if not within(request.get("sugar"), 1, 100):
        return "bad_request"
    if FLAW == "feeds-before-paying":
        hive["fed"] += 1
    if keeper["sugar"] < request["sugar"]:
        return "too_poor"
    keeper["sugar"] -= int(request["sugar"])
    hive["fed"] += FLAW != "feeds-before-paying"
    return None


async def serve(socket):
    hives = apiaries.setdefault(socket.path, [])
    keeper = {"name": f"keeper{len(hives) // 2}", "sugar": 40}
    hives += [{"id": f"hive{len(hives) + n}", "keeper": keeper["name"], "row": 0, "fed": 0} for n in (0, 1)]
    try:
        await socket.send(json.dumps({"you": keeper["name"], "is": "hello"}))
        async for text in socket:
            try:
                request = json.loads(text, parse_constant=int)
            except (ValueError, RecursionError):
                request = None
            if not isinstance(request, dict) or not isinstance(request.get("ref"), str):
                return await socket.close(1007)
            error = play(hives, keeper, request)
            await socket.send(json.dumps({"is": "answer", "ref": request["ref"], "error": error, "ok": not error, "sugar": keeper["sugar"], "hives": hives}))
    except websockets.ConnectionClosed:
        pass


async def main():
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*sys.argv[1:3])
    async with websockets.serve(serve, "127.0.0.1", 0, ssl=tls, process_request=screen, origins=["https://apiary.example"],
                                subprotocols=["apiary.1"], max_size=None if FLAW == "no-size-limit" else 2048, compression=None) as server:
        print(f"listening on wss://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await asyncio.Future()


asyncio.run(main())
