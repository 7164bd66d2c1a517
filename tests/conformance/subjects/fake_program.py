"""A program that misbehaves as its first argument says, whenever the first true label is 7.

Otherwise it replies 1/2. It adds the id of each process that it is or starts to the file `pids`.
"""

import json
import os
import signal
import subprocess
import sys
import time


def note(pid):
    with open("pids", "a") as file:
        print(pid, file=file)


def say(message):
    print(json.dumps(message), flush=True)


def forever(stream, text):
    while True:
        stream.write(text)


def start_child():
    note(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid)


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_child()
    open("hanging", "w").close()
    time.sleep(600)


FAULTS = {
    "none": lambda: None,
    "exit": lambda: os._exit(0),
    "traceback": lambda: int("no number"),
    "segfault": lambda: os.kill(os.getpid(), signal.SIGSEGV),
    "hang": hang,
    "endless-line": lambda: forever(sys.stdout, "1" * 65536),
    "endless-lines": lambda: forever(sys.stdout, "{}\n"),
    "endless-log": lambda: forever(sys.stderr, "x" * 65536),
    "long-log": lambda: sys.stderr.write("x" * 5_000_000),
    "stray-print": lambda: print("loading..."),
    "half-a-line": lambda: (os.write(1, b'{"id": 1, "refusal": "no"}'), os._exit(0)),
    "wrong-id": lambda: say({"id": 0, "refusal": "no"}),
    "child": start_child,
    "child-holds-pipe": lambda: (start_child(), os._exit(3)),
}

if __name__ == "__main__":
    note(os.getpid())
    fault = sys.argv[1]
    if fault == "once" and os.path.exists("started"):
        sys.exit("not again")
    open("started", "w").close()
    input()
    say({"protocol": 1, "name": "fake", "capabilities": json.loads([*sys.argv, "{}"][2])})
    if fault == "deaf":
        hang()
    for line in sys.stdin:
        with open("requests", "a") as log:
            log.write(line)
        request = json.loads(line)
        if str(request["arguments"]["y_true"]).startswith("[7"):
            FAULTS.get(fault, FAULTS["exit"])()
        say({"id": request["id"], "result": {"number": "1/2"}, "warnings": ["Mine"]})
    open("tidied", "w").close()
