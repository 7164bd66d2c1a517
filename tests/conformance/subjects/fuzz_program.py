"""A program whose replies are seeded nonsense, and never right.

Its arguments are the seed and the share of lines that are damaged after they are written.
"""

import json
import sys
from random import Random

NUMBERS = [
    "-1", "-0.5", "1e308", "-1e308", "1e999", "-5e-9", "1" + "0" * 400, "null",
    '{"number": "inf"}', '{"number": "-inf"}', '{"number": "-7/3"}',
    '{"number": "-%s"}' % ("9" * 5000), '{"number": "%s/7"}' % ("8" * 5000),
]  # fmt: skip
TEXTS = ["", "\n", "\x1b[2J\x00", "<script>|`*_[", "\u202e\U0001f600", "x" * 3000, "{0} %s"]
NOISE = [b"", b"\xff", b"\x00", b'"', b"{", b"]", b",", b"\\", b"NaN", b"\r", b"true", b"\\ud800"]


def value(chance, depth=0):
    if depth > 3 or chance.random() < 0.5:
        return chance.choice(NUMBERS)
    return f"[{', '.join(value(chance, depth + 1) for _ in range(chance.randrange(5)))}]"


def reply(number, chance, damaged):
    body = f'"result": {value(chance)}, "warnings": {json.dumps(chance.sample(TEXTS, 2))}'
    if chance.random() < 0.2:
        body = f'"error": {json.dumps(chance.choice(TEXTS))}'
    line = f'{{{body}, "id": {number}}}'.encode()
    if chance.random() < damaged:
        start = chance.randrange(len(line))
        line = line[:start] + chance.choice(NOISE) + line[start + chance.choice([0, 1, 9]) :]
    return line + b"\n"


if __name__ == "__main__":
    seed, damaged = sys.argv[1], float(sys.argv[2])
    input()
    capabilities = json.loads(sys.argv[3])
    print(json.dumps({"protocol": 1, "name": "fuzz", "capabilities": capabilities}), flush=True)
    for request in map(json.loads, sys.stdin):
        chance = Random(f"{seed} {request['function']} {request['arguments']}")
        sys.stdout.buffer.write(reply(request["id"], chance, damaged))
        sys.stdout.flush()
