"""Check five real libraries through short wrappers, and demand a finding for each known fault."""

import json
import re
import subprocess
import sys
from pathlib import Path

ZERO_ONE = "--label-values 0/1"
# For each wrapper and its options, the faults: a name, the clause, and a pattern for the answer.
NAN_FOR_0 = ("nan where F1 is a defined 0", "ZERO-UNDEFINED", "nan")
NAN_FOR_UNDEFINED = ("nan for 0/0", "ZERO-DIVISION", "nan")
CLASS_AS_TEXT = ("a lone class becomes text", "DEF-|AVG-BINARY", "KeyError")
RUNS = {
    f"mlxtend {ZERO_ONE}": [NAN_FOR_0, NAN_FOR_UNDEFINED],
    "rapidstats --label-types integer": [
        NAN_FOR_0,
        NAN_FOR_UNDEFINED,
        ("-1 counts as positive", "AVG-BINARY", "1.0"),
    ],
    f"polars_ds {ZERO_ONE}": [NAN_FOR_0, NAN_FOR_UNDEFINED],
    f"pycm {ZERO_ONE}": [CLASS_AS_TEXT],
    f"pycm_precision {ZERO_ONE} --functions precision_score": [
        CLASS_AS_TEXT,
        ('the string "None" for 0/0', "ZERO-|DEF-", "'None'"),
    ],
    f"nltk {ZERO_ONE}": [("an error if no row has the positive label", "ZERO-|DEF-", "KeyError")],
}


def findings(run: str) -> list[dict]:
    wrapper, *options = run.split()
    command = [sys.executable, "-m", "f1spec", "check", f"peer_wrappers:{wrapper}", *options]
    command += ["--timeout", "120", "--format", "json"]  # the first call imports the library
    done = subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE)
    return json.loads(done.stdout)["findings"]


def main() -> int:
    missed = 0
    for run, faults in RUNS.items():
        left = findings(run)
        for name, clause, answer in faults:
            fitting = (
                each
                for each in left
                if re.match(clause, each["clause"])
                and answer in str(each["got"].get("value", each["got"].get("detail")))
            )
            if own := next(fitting, None):
                left.remove(own)  # so that each fault needs a finding of its own
                case = own["case"]
                where = f"{own['clause']} at {case['y_true']}, {case['y_pred']}"
            missed += own is None
            print(f"{run.split()[0]}: {name}: {where if own else 'NOT FOUND'}", flush=True)
        for each in left:
            print(f"{run.split()[0]}: also {each['clause']}: {each['summary']}", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
