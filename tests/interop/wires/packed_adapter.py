"""A Foulplay adapter for Allotment, whose binary format packed.js describes."""

import base64
import json
import struct
import sys
from typing import Any, Callable

Json = dict[str, Any]

# By opcode: a message's type, the layout of what follows the opcode, and the names of those fields.
CLIENT = {
    1: ("ping", ">H", ["seq"]),
    2: ("claim", ">HBB", ["seq", "x", "y"]),
    3: ("sow", ">HBB", ["seq", "plot", "seeds"]),
}
SERVER = {
    0x81: ("welcome", ">B", ["seat"]),
    0x82: ("receipt", ">HB", ["seq", "result"]),
    0x83: ("coins", ">h", ["change"]),
    0x84: ("plot", ">BH", ["plot", "flips"]),
}
SIDE = 8

views: dict[int, Json] = {}


def decode(frame: bytes) -> list[Json]:
    messages = []
    while frame:
        kind, layout, names = SERVER[frame[0]]
        messages.append({"type": kind, **dict(zip(names, struct.unpack_from(layout, frame, 1)))})
        frame = frame[1 + struct.calcsize(layout):]
    return messages


def encode(message: Json) -> bytes:
    """Raises on what the format cannot carry, which Foulplay then does not send."""
    for opcode, (kind, layout, names) in CLIENT.items():
        if kind == message["type"]:
            return bytes([opcode]) + struct.pack(layout, *(message[name] for name in names))
    raise ValueError("no such command")


def readback(frame: bytes) -> Json:
    try:
        kind, layout, names = CLIENT[frame[0]]
        return {"message": {"type": kind, **dict(zip(names, struct.unpack(layout, frame[1:])))}}
    except (LookupError, struct.error):
        return {"malformed": "an unknown opcode, or the wrong length"}


def reduce(view: Json, message: Json) -> Json:
    if message["type"] == "coins":
        view["coins"] += message["change"]
    elif message["type"] == "plot":
        plot = view["plots"].setdefault(str(message["plot"]), {"owner": 0, "seeds": 0})
        plot["owner"] ^= message["flips"] >> 12
        plot["seeds"] ^= message["flips"] & 0xFFF
    else:
        return {}
    return {"view": view}


# A named function gets the profile's view, in which the plots are the group "plot".
def own_plots(view: Json) -> list[int]:
    return [int(number) for number, plot in view["plot"].items() if plot["owner"] == view["me"]]


def can_claim(args: Json, view: Json) -> bool:
    x, y = args["x"], args["y"]
    borders = any(abs(plot % SIDE - x) + abs(plot // SIDE - y) == 1 for plot in own_plots(view))
    return borders and str(y * SIDE + x) not in view["plot"]


def free_plot(args: Json, view: Json) -> Json | None:
    places = ({"x": x, "y": y} for y in range(SIDE) for x in range(SIDE))
    return next((place for place in places if can_claim(place, view)), None)


def plot_price(args: Json, view: Json) -> int:
    return 10 * len(own_plots(view))


NAMED: dict[str, Callable[[Json, Json], object]] = {
    "can_claim": can_claim,
    "free_plot": free_plot,
    "plot_price": plot_price,
}


def frame_of(request: Json) -> bytes:
    return base64.b64decode(request["bytes"]) if "bytes" in request else str(request["text"]).encode()


def answer(request: Json) -> Json:
    match request["op"]:
        case "hello":
            hooks = ["decode", "encode", "readback", "reduce"]
            return {"version": 1, "hooks": hooks, "named": list(NAMED), "binary": True}
        case "open":
            views[request["connection"]] = {"coins": 0, "plots": {}}
        case "close":
            del views[request["connection"]]
        case "decode":
            return {"messages": decode(frame_of(request))}
        case "encode":
            return {"bytes": base64.b64encode(encode(request["message"])).decode()}
        case "readback":
            return readback(frame_of(request))
        case "reduce":
            return reduce(views[request["connection"]], request["message"])
        case "ask":
            return {"value": NAMED[request["name"]](request["args"], request["view"])}
    return {}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        try:
            reply = answer(json.loads(line))
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps(reply), flush=True)
