"""Someone else's function behind the protocol. It needs no f1spec where it runs."""

import json
import sys

from wrappers import sql_f1 as their_f1

OFFERS = {
    "functions": ["f1_score"],
    "averages": ["binary"],
    "forms": ["1-D"],
    "label_values": "0/1",
    "keywords": [],
    "warning": None,
}


def send(message):
    print(json.dumps(message), flush=True)


sys.stdin.readline()  # the greeting
send({"protocol": 1, "name": "their-f1", "capabilities": OFFERS})
for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = {"result": their_f1(request["arguments"]["y_true"], request["arguments"]["y_pred"])}
    except ValueError as error:
        reply = {"refusal": str(error)}
    except Exception as error:
        reply = {"error": repr(error)}
    send({"id": request["id"], **reply})
