"""Seeded changes to a file that keep most of its structure, so that the damage gets past the reader's first checks.

Each mutator takes the bytes of a file and a `random.Random`. Places are drawn by kind first (a block's name, a key, a
column), so a field that is written once is hit as often as one that is written a thousand times.
"""

import functools
import io
import json
import math
import re
import struct
import zipfile
import zlib
from collections import defaultdict

import msgspec
import numpy as np

from common import save_files
from msts.container import decode, is_binary
from simulator.passengers.core.people import PERSON

_NUMBERS = (0, 0, 0, -1, 1, 2, 255, 65536, 2**31 - 1, 2**32 - 1, -(2**31), 1e-30, 1e-6, 1e6, 1e12, 1e37, -1e37)
_NOT_FINITE = (math.nan, math.inf, -math.inf)
_WORDS = ("", "(", ")", '"', '""', "x", "x ( )", "{", "}", ";", "\0", "ż\U0001f682", "%s{0}", "x" * 300, "../..", "$")
_VALUES = (None, True, "", "x", "\0", [], {}, [[]], 0.5)
_NUMBER = re.compile(r"[-+]?\d+\.?\d*(?:[eE][-+]?\d+)?")
_TOKEN = re.compile(r'"[^"\n]*"|[^\s(){};,:=\[\]"]+|\S')
_ARRAYS = {"cells", "drive_s", "wait_s", "started_s", "waiting", "aboard"}
_OPENING, _CLOSING = "({[", ")}]"


def content(stored, chance):
    """An MSTS file in any of its wrappings. A compressed one is changed inside, or now and then outside."""
    is_compressed = stored.startswith(b"SIMISA@F")
    if is_compressed and chance.random() < 0.05:
        return raw(stored, chance)
    body = (
        zlib.decompressobj(-15).decompress(stored[18:]) if is_compressed else stored.removeprefix(b"SIMISA" + b"@" * 10)
    )
    if is_binary(body) or body[:4] == b"\1\0\0\0":
        body = (_binary_blocks if is_binary(body) else raw)(body, chance)
        is_compressed = is_compressed or chance.random() < 0.1
        return b"SIMISA@F\0\0\0\0@@@@" + zlib.compress(body, 0) if is_compressed else b"SIMISA" + b"@" * 10 + body
    return text(body, chance)


def raw(stored, chance):
    """Mostly near the start, where headers are."""
    data = bytearray(stored)
    for _ in range(_how_many(chance, 4)):
        at = chance.randrange(min(len(data), chance.choice((48, 200, 200, len(data)))) + 1)
        _overwrite(data, at - at % chance.choice((1, 2, 4, 4)), chance)
    return _perhaps_cut(bytes(data), chance)


def text(stored, chance):
    whole, kinds, blocks = _outline(stored)
    numbers = [same for same in kinds if _NUMBER.match(whole, same[0][0])]
    edits, has_only_numbers = [], numbers and chance.random() < 0.6  # Many faults hide behind a lost block.
    if has_only_numbers and chance.random() < 0.4:  # One extreme in many fields, to reach those that are seldom hit.
        extreme, share = str(chance.choice(_NUMBERS)), chance.choice((0.1, 0.3, 0.6))
        places = (chance.choice(same) for same in numbers if chance.random() < share)
        edits += [(start, end, _NUMBER.sub(extreme, whole[start:end], 1)) for start, end in places]
    for _ in range(_how_many(chance, 40 if has_only_numbers else 10)):
        if has_only_numbers:
            same = chance.choice(numbers)
            for start, end in chance.sample(same, min(len(same), _how_many(chance, 4))):
                edits.append((start, end, _with_changed_number(whole[start:end], chance)))
        elif blocks and chance.random() < 0.4:
            start, opens, end = chance.choice(chance.choice(blocks))
            edits.append((start, end, _changed_block(whole[start:opens], whole[opens:end], chance)))
        else:
            same = chance.choice(kinds)
            start, end = chance.choice(same)
            other = whole[slice(*chance.choice(chance.choice((same, same, chance.choice(kinds)))))]
            word = _changed_word(whole[start:end], other, chance)
            edits += [(*place, word) for place in (same if chance.random() < 0.1 else [(start, end)])]
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        if start >= done:
            pieces += whole[done:start], new
            done = end
    return _perhaps_cut("".join([*pieces, whole[done:]]).encode(errors="replace"), chance)


def table(stored, chance):
    """Rows of cells."""
    whole = decode(stored)
    separator = max(",;\t", key=whole.count)
    rows = [line.split(separator) for line in whole.splitlines()]
    for _ in range(_how_many(chance, 8)):
        row, other = (chance.choice(rows[: chance.choice((8, len(rows), len(rows)))]) for _ in range(2))
        column = chance.randrange(len(row))
        if chance.random() < 0.2:
            at = chance.randrange(len(rows))
            rows[at : at + 1] = chance.choice(([[""]], [rows[at], list(row)], [row[: column + 1]]))
        else:
            row[column] = _changed_word(row[column], other[column % len(other)], chance)
    return _perhaps_cut("\n".join(map(separator.join, rows)).encode(), chance)


def zipped_tables(stored, chance):
    if chance.random() < 0.15:
        return raw(stored[::-1], chance)[::-1]  # A zip's headers are at its end.
    made = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(stored)) as old, zipfile.ZipFile(made, "w") as new:
        chosen = chance.choice(old.namelist())
        for name in old.namelist():
            new.writestr(name, table(old.read(name), chance) if name == chosen else old.read(name))
    return made.getvalue()


def json_file(stored, chance):
    if chance.random() < 0.1:
        return text(stored, chance)
    return json.dumps(_changed_tree(json.loads(stored), chance)).encode()


def save_file(stored, chance):
    """With the checksum put right, as damage by accident never would."""
    if chance.random() < 0.05:
        return raw(stored, chance)
    magic, version, length, _ = save_files._FRONT.unpack_from(stored)
    header, body = stored[save_files._FRONT.size :][:length], stored[save_files._FRONT.size + length :]
    save, part = msgspec.msgpack.decode(body), chance.random()
    if part < 0.1:
        header = json_file(header, chance)
    elif part < 0.3:
        save = _changed_tree(save, chance)
    else:
        for keyframe in save["history"]["keyframes"][:: len(save["history"]["keyframes"]) - 1]:
            state = msgspec.msgpack.decode(zlib.decompress(keyframe["deflated"]))
            state = (_changed_tree if part < 0.5 else _changed_figures)(state, chance)
            keyframe["deflated"] = zlib.compress(msgspec.msgpack.encode(state), 1)
    rest = header + msgspec.msgpack.encode(save)
    return save_files._FRONT.pack(magic, version, len(header), zlib.crc32(rest)) + rest


def _how_many(chance, most):
    return round(most ** chance.random())


def _perhaps_cut(data, chance):
    return data[: chance.randrange(len(data) + 1)] if chance.random() < 0.04 else data


def _changed_number(old, chance):
    near = (old + 1, old - 1, -old, old * 1000, old / 1000, old * 10)
    return chance.choice(
        chance.choice((_NUMBERS, _NUMBERS, _NUMBERS, _NUMBERS, _NUMBERS, near, near, near, near, _NOT_FINITE))
    )


def _changed_word(word, other, chance):
    if _NUMBER.search(word) and chance.random() < 0.7:
        return _with_changed_number(word, chance)
    return other if chance.random() < 0.6 else chance.choice(_WORDS)


def _with_changed_number(word, chance):
    """It keeps its unit, and a time its colons."""
    if not (numbers := list(_NUMBER.finditer(word))):
        return word
    old = chance.choice(numbers)
    return word[: old.start()] + str(_changed_number(float(old[0]), chance)).removesuffix(".0") + word[old.end() :]


def _changed_block(name, inside, chance):
    every = str(_changed_number(0, chance))
    return chance.choice(
        (
            "",
            f"{name}{inside} {name}{inside}",
            f"{name}{inside} " * (50 if len(inside) < 2000 else 1),
            name + inside[0] + inside[-1],
            f"{name}{inside[0]} {name}{inside} {inside[-1]}",
            name + (_NUMBER.sub(every, inside) if len(inside) < 2000 else inside),
            name + (_NUMBER.sub("0", inside) if len(inside) < 2000 else inside),
        )
    )


@functools.lru_cache(8)
def _outline(stored):
    """The text; its values, grouped by their block's name and their place in it; and its blocks, by name."""
    whole, values, blocks = decode(stored), defaultdict(list), defaultdict(list)
    stack, last = [["", 0, 0, 0]], None
    for token in _TOKEN.finditer(whole):
        if token[0] in _OPENING:
            stack.append([last[0].lower() if last else "", (last or token).start(), token.start(), 0])
        elif token[0] in _CLOSING and len(stack) > 1:
            name, start, opens, _ = stack.pop()
            blocks[name].append((start, opens, token.end()))
        elif not whole[token.end() : token.end() + 3].lstrip().startswith("("):
            values[stack[-1][0], stack[-1][3] % 17].append(token.span())
            stack[-1][3] += 1
        last = token
    return whole, list(values.values()), list(blocks.values())


def _overwrite(data, at, chance):
    number = _changed_number(int.from_bytes(data[at : at + 4], "little"), chance)
    is_whole = math.isfinite(number) and abs(number) < 2**32 and chance.random() < 0.6
    data[at : at + 4] = struct.pack("<I", int(number) % 2**32) if is_whole else struct.pack("<f", number)


@functools.lru_cache(8)
def _binary_outline(body):
    """Whatever looks like a block's header (a token, no flags, a length that fits, no label), by token."""
    data = np.frombuffer(body + bytes(8), np.uint8).astype(np.int64)
    at = np.arange(16, len(body) - 8)
    token, length = data[at] + (data[at + 1] << 8), sum(data[at + 4 + each] << 8 * each for each in range(4))
    fits = (token > 0) & (token < 400) & (data[at + 2] + data[at + 3] + data[at + 8] == 0)
    fits &= (length > 4) & (at + 8 + length <= len(body))
    found = np.column_stack([at, length])[fits]
    return [found[token[fits] == each] for each in np.unique(token[fits])]


def _binary_blocks(body, chance):
    data, kinds = bytearray(body), _binary_outline(body)
    for _ in range(_how_many(chance, 8)):
        same = chance.choice(kinds)
        at, length = same[chance.randrange(len(same))].tolist()
        how = chance.random()
        if how < 0.75:
            _overwrite(data, at + 9 + 4 * chance.randrange(min(length // 4, 16)), chance)
        elif how < 0.8:
            _overwrite(data, at + 4, chance)
        elif how < 0.9:
            data[at + 9 : at + 8 + length] = bytes(length - 1)
        else:  # It becomes a block of another kind, so one is dropped and one is doubled.
            other = chance.choice(kinds)[0, 0]
            data[at : at + 2] = body[other : other + 2]
    return _perhaps_cut(bytes(data), chance)


def _places_in(holder):
    """Each is a parent and a key, and they are grouped by kind."""
    kinds = defaultdict(list)

    def gather(parent, kind):
        for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
            name = (*kind[-2:], key if isinstance(key, str) or len(parent) < 9 else 0)
            kinds[name].append((parent, key))
            if isinstance(value, dict | list):
                gather(value, name)

    gather(holder, ())
    return kinds


def _changed_figures(state, chance):
    """Many at once, of one type, and those in arrays too. Few are refused, so most are played with."""
    kinds, kind = _places_in(state), chance.choice((float, float, int))
    plain = [same for name, same in kinds.items() if type(same[0][0][same[0][1]]) is kind and "rules" not in name]
    arrays = [same for name, same in kinds.items() if {*name[-2:]} & _ARRAYS]
    arrays = [same for same in arrays if isinstance(same[0][0][same[0][1]], bytes)]
    for _ in range(_how_many(chance, 30 if kind is float else 6)):
        parent, key = chance.choice(chance.choice(arrays if chance.random() < 0.3 else plain))
        if not isinstance(old := parent[key], bytes):
            new = _changed_number(old or 0, chance)
            parent[key] = float(new) if kind is float else int(new) if abs(new) < 2**63 else 2**62
        elif len(cells := np.frombuffer(bytearray(old), _row_of(parent, key))):
            column = cells[chance.choice(cells.dtype.names)]
            at = chance.randrange(column.size)
            with np.errstate(all="ignore"):
                column.flat[at] = np.float64(_changed_number(column.flat[at].item(), chance)).astype(column.dtype)
            parent[key] = cells.tobytes()
    return state


def _row_of(parent, key):
    if isinstance(key, int):
        return PERSON
    columns = (each.split(":") for each in parent["columns"].split()) if key == "cells" else [(key, "f1")]
    return [(name, f"<{form[0]}8", (int(form[1:]),)) for name, form in columns]


def _changed_tree(tree, chance):
    kinds = _places_in(holder := [tree])
    for _ in range(_how_many(chance, 3)):
        same = chance.choice(list(kinds.values()))
        (parent, key), (other, other_key) = chance.choice(same), chance.choice(same)
        parent[key] = _changed_value(parent[key], other[other_key], chance)
    return holder[0]


def _changed_value(old, other, chance):
    if chance.random() < 0.1:
        return chance.choice(_VALUES)
    match old:
        case bool():
            return not old
        case int() | float():
            new = _changed_number(old, chance)
            return min(max(int(new), -(2**63)), 2**63) if isinstance(old, int) and math.isfinite(new) else new
        case str():
            return other if isinstance(other, str) and other != old else chance.choice(_WORDS)
        case bytes():
            return raw(old, chance)
        case list():
            return chance.choice(([], old[1:], old[:-1], old * 2, old[::-1]))
        case dict() if old:
            dropped = chance.choice(list(old))
            return {key: value for key, value in old.items() if key != dropped}
    return chance.choice((0, -1, 10**6))
