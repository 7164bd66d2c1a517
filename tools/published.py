"""Reproduce published figures from real predictions: `python tools/published.py DATA_FOLDER`.

The folder must contain this third-party data, which is not in the repository:

ecg/          Ribeiro et al., "Automatic diagnosis of the 12-lead ECG using a deep neural network",
              Nature Communications 11, 1760 (2020); antonior92/automatic-ecg-diagnosis at 4039348.
              gold_standard.csv, scores.csv, model.npy, model_1.npy, and the files in RATERS.
semeval2010/  SemEval-2010 Task 8 (Hendrickx et al.): test_answer_keys.txt; and proposed_ans.txt
              from sahitya0000/Relation-Classification at 8eebbf2.
wnut17/       WNUT-17 (Derczynski, Nichols, van Erp and Limsopatham), labelled by that task's crowd
              workers; leondz/emerging_entities_17 at e52a2d2: emerging.test.annotated and the
              submissions in WNUT.

Exits 1 if any figure is not reproduced.
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

import f1spec
from f1spec import reference

RATERS = {
    "DNN": "dnn.csv",
    "cardio.": "cardiology_residents.csv",
    "emerg.": "emergency_residents.csv",
    "stud.": "medical_students.csv",
}
METRICS = {"Precision": "precision", "Recall": "recall", "F1 score": "f1"}
THRESHOLDS = "0.124,0.07,0.05,0.278,0.390,0.174"
SEMEVAL = {  # as the task's scorer prints them, with the label Other left out
    "micro-precision": "82.39%",
    "micro-recall": "86.43%",
    "micro-f1": "84.36%",
    "macro-precision": "75.95%",
    "macro-recall": "78.70%",
    "macro-f1": "77.12%",
}
WNUT = {  # micro F1, lenient and strict; the first two lenient figures were published
    "uh_ritual": ("41.86%", "41.86%"),
    "spinningbytes.txt": ("40.78%", "41.31%"),
    "arcada": ("39.98%", "39.98%"),
    "mic-cis.txt": ("37.06%", "37.30%"),
}
LIBRARIES = {"oracle": (reference, list), "NumPy path": (f1spec, np.array)}

Check = tuple[str, int, list[bool]]  # a description, the number of figures, and their outcomes


def reproduces(printed: str, value: Any) -> bool:
    """Whether `value` rounds to `printed`, judged without `f1spec audit`'s code. [ROUND-PRINTED]"""
    scale, digits = 100 if printed.endswith("%") else 1, printed.rstrip("%")
    half = Fraction(1, 2 * 10 ** len(digits.partition(".")[2]))
    return abs(Fraction(digits) - Fraction(value) * scale) <= half


def command(*words: str) -> subprocess.CompletedProcess[str]:
    line = [sys.executable, "-m", "f1spec", *words]
    return subprocess.run(line, capture_output=True, text=True, check=False)


def audit(gold: Path, predictions: Path, claims: dict[str, str], *options: str) -> list[Any]:
    flags = [f"--claim={name}={figure}" for name, figure in claims.items()]
    done = command("audit", str(gold), str(predictions), *options, *flags, "--format=json")
    judged = json.loads(done.stdout)["claims"] if done.stdout else []
    if not judged or done.returncode != (0 if all(verdicts(judged)) else 1):
        sys.exit(
            f"f1spec audit ended with status {done.returncode} on {predictions}\n{done.stderr}"
        )
    return list(judged)


def study(name: str, folder: Path, gold: str, runs: list[dict[str, Any]]) -> Iterator[Check]:
    """Audit a copy of the folder in one command, then move the copy and verify its record."""
    lines = ["format = 1", f"title = {json.dumps(name)}", f"gold = {json.dumps(gold)}"]
    for run in runs:
        lines += ["[[run]]", *(f"{key} = {json.dumps(value)}" for key, value in run.items())]
    with tempfile.TemporaryDirectory() as scratch:
        first, moved = Path(scratch, "first"), Path(scratch, "moved")
        first.mkdir()
        for file in (gold, *(run["predictions"] for run in runs)):
            shutil.copyfile(folder / file, first / file)
        (first / "study.toml").write_text("\n".join(lines), encoding="utf-8")
        files = f"--study={first / 'study.toml'}", f"--record={first / 'record.json'}"
        done = command("audit", *files, "--format=json")
        if done.returncode not in (0, 1):
            sys.exit(f"f1spec audit ended with status {done.returncode} on {name}\n{done.stderr}")
        checked = command("verify", str(first.rename(moved) / "record.json"))
    judged = [claim for run in json.loads(done.stdout)["runs"] for claim in run["claims"]]
    yield f"{name}, one study", sum(len(run["claims"]) for run in runs), verdicts(judged)
    yield f"{name}, its record after a move", 1, [done.returncode == checked.returncode == 0]


def verdicts(judged: list[Any], wanted: str = "reproduced") -> list[bool]:
    return [claim["verdict"] == wanted for claim in judged]


def rows_of(path: Path, delimiter: str = ",") -> list[list[str]]:
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines(), delimiter=delimiter))


def ecg(folder: Path) -> Iterator[Check]:
    metrics, raters, *table = rows_of(folder / "scores.csv")
    gold, labels = folder / "gold_standard.csv", [row[0] for row in table]
    figures = {
        (rater, METRICS[metric], row[0]): row[j]
        for j, (metric, rater) in enumerate(zip(metrics, raters, strict=True))
        for row in table
        if metric in METRICS
    }

    def matrix(path: Path) -> list[list[int]]:
        head, *rows = rows_of(path)
        return [[int(row[head.index(label)]) for label in labels] for row in rows]

    def claims(rater: str, *wanted: str) -> dict[str, str]:
        return {f"{m}[{x}]": figures[rater, m, x] for m in wanted for x in labels}

    for name, (library, form) in LIBRARIES.items():
        outcomes = []
        for rater, file in RATERS.items():
            y_true, y_pred = form(matrix(gold)), form(matrix(folder / file))
            for metric in METRICS.values():
                values = getattr(library, f"{metric}_score")(y_true, y_pred, average=None)
                outcomes += map(reproduces, claims(rater, metric).values(), values)
        yield f"ECG table, {name}", 72, outcomes
    judged = [
        claim
        for rater, file in RATERS.items()
        for claim in audit(gold, folder / file, claims(rater, *METRICS.values()))
    ]
    yield "ECG table, command line", 72, verdicts(judged)
    runs = [
        {
            "name": rater,
            "predictions": file,
            "claims": list(map("=".join, claims(rater, *METRICS.values()).items())),
        }
        for rater, file in RATERS.items()
    ]
    yield from study("ECG table", folder, gold.name, runs)
    for file, wanted in (("model_1.npy", "reproduced"), ("model.npy", "not-reproduced")):
        judged = audit(gold, folder / file, claims("DNN", "f1"), f"--threshold={THRESHOLDS}")
        yield f"ECG F1 from {file} and thresholds: {wanted}", 6, verdicts(judged, wanted)


def semeval(folder: Path) -> Iterator[Check]:
    files = folder / "test_answer_keys.txt", folder / "proposed_ans.txt"
    gold, predicted = (dict(filter(None, rows_of(file, "\t"))) for file in files)
    y_true, y_pred = list(gold.values()), [predicted[row] for row in gold]
    labels = sorted(set(y_true) - {"Other"})
    for name, (library, form) in LIBRARIES.items():
        outcomes = []
        for claim, printed in SEMEVAL.items():
            average, metric = claim.split("-")
            score = getattr(library, f"{metric}_score")
            options = {"labels": labels, "average": average, "zero_division": 0}
            outcomes.append(reproduces(printed, score(form(y_true), form(y_pred), **options)))
        yield f"SemEval, {name}", 6, outcomes
    yield "SemEval, command line", 6, verdicts(audit(*files, SEMEVAL, "--exclude-label=Other"))
    (claim,) = audit(*files, {"micro-f1": SEMEVAL["micro-f1"]})
    explanations = {(each["convention"], each["detail"]) for each in claim["explanations"]}
    is_explained = ("majority-label-left-out", "Other") in explanations
    outcome = claim["verdict"] == "not-reproduced" and is_explained
    yield "SemEval 84.36% with Other left in: not reproduced, and explained", 1, [outcome]


def wnut(folder: Path) -> Iterator[Check]:
    gold = folder / "emerging.test.annotated"
    judged = [
        claim
        for file, figures in WNUT.items()
        for scheme, figure in zip(("lenient", "iob2"), figures, strict=True)
        for claim in audit(gold, folder / file, {"micro-f1": figure}, f"--spans={scheme}")
    ]
    yield "WNUT-17, command line", 8, verdicts(judged)
    runs = [
        {"name": x, "predictions": x, "options.spans": "lenient", "claims": [f"micro-f1={figure}"]}
        for x, (figure, _) in WNUT.items()
    ]
    yield from study("WNUT-17", folder, gold.name, runs)
    best = folder / "uh_ritual", folder / "spinningbytes.txt"
    found = f1spec.audit.compare(gold, *best, metric="micro-f1", spans="lenient")
    yield "WNUT-17, the top two: not significant", 1, [not found.is_significant]
    (claim,) = audit(gold, folder / "spinningbytes.txt", {"micro-f1": "41.31%"}, "--spans=lenient")
    is_explained = "other-strictness" in {each["convention"] for each in claim["explanations"]}
    yield "WNUT-17 41.31% under lenient: not reproduced, and explained", 1, [is_explained]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the folder that contains the three above")
    folder, missed = parser.parse_args().folder, False
    try:
        checks = ecg(folder / "ecg"), semeval(folder / "semeval2010"), wnut(folder / "wnut17")
        for name, expected, outcomes in chain(*checks):
            is_met = outcomes == [True] * expected
            missed |= not is_met
            print(f"{'ok' if is_met else 'MISSED':6}  {sum(outcomes):2} of {expected:2}  {name}")
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
