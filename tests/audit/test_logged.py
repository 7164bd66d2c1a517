"""Claims as programs log them and papers print them, and bounds."""

import json
import statistics
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
import sklearn.metrics
from hypothesis import given
from hypothesis import strategies as st

from f1spec import reference
from f1spec.audit import audit, study
from f1spec.reported.claim import read_claim
from f1spec.tolerance import tolerance_for
from tests.audit.support import lines, refusal, report, run, write

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::f1spec.audit.DoubtWarning")]


@pytest.fixture
def rows():
    """TP 14, FP 7, FN 3 and TN 17, so that F1 is 14/19."""
    pairs = ["1,1"] * 14 + ["0,1"] * 7 + ["1,0"] * 3 + ["0,0"] * 17
    return f"audit {lines('rows.csv', 'gold,pred', *pairs)}"


def judged(line, claim, status=0):
    return report(line, "--claim", claim, status=status)["claims"][0]


@pytest.mark.parametrize(
    ("figure", "needs_floats"),
    [
        ("0.7368421052631579", False),
        ("0.7368421052631577", True),
        ("73.68421052631578%", True),
        ("7.368421052631578538e-01", True),
        ("0.7368420958518982", True),
        ("73.68420958518982", True),
        ("0.73684216", True),
        ("7.368E-1", False),
        ("tensor(0.7368, device='cuda:0')", False),
        ("np.float64(0.7368421052631579)", False),
        (r"$\textbf{73.7}\%$", False),
        ("**73.7**", False),
        ("tensor([0.7368], grad_fn=<DivBackward0>)", False),
        ("tf.Tensor(0.7368421, shape=(), dtype=float32)", False),
    ],
)
def test_a_logged_figure_is_reproduced(rows, figure, needs_floats):
    """[FIGURE-FLOAT]"""
    assert judged(rows, f"binary-f1={figure}")["to_float_precision"] == needs_floats
    text = run(rows, "--claim", f"binary-f1={figure}").stdout
    assert ("REPRODUCED to float precision" in text) == needs_floats


@pytest.mark.parametrize("figure", ["0.7368421052931579", "0.736843", "0.73684212"])
def test_what_is_no_float32_gets_no_float32_tolerance(rows, figure):
    claim = judged(rows, f"binary-f1={figure}", status=1)
    assert "float32" in claim["notes"][0] or claim["explanations"]
    assert all(abs(x["value"] - 14 / 19) > 1e-15 for x in claim["explanations"])


def test_an_earlier_signature_judges_as_it_did(rows):
    for signature in ("f1spec=2,spec=1.2", "f1spec=2,spec=1.1", "f1spec=3,spec=1.1"):
        claim = judged(f"{rows} --signature {signature}", "binary-f1=0.7368420958518982", status=1)
        assert ("float-error", "binary32") in [
            (x["convention"], x["detail"]) for x in claim["explanations"]
        ]


def in_float32(y_true, y_pred, weights, average):
    """As a metric on tensors has it: counts, then P and R, then F, then the mean."""
    labels, one = np.union1d(y_true, y_pred), np.float32
    true, found = (np.equal.outer(labels, y).astype(one) for y in (y_true, y_pred))
    tp, support, predicted = (x @ np.asarray(weights, one) for x in (true * found, true, found))
    if average == "micro":
        tp, support, predicted = (x.sum(keepdims=True) for x in (tp, support, predicted))
    with np.errstate(invalid="ignore"):
        p, r = tp / predicted, tp / support
        f = np.nan_to_num(2 * p * r / (p + r))
    return (f * support).sum() / support.sum() if average == "weighted" else f.mean()


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.floats(0.1, 9)), min_size=2),
    st.sampled_from(["micro", "macro", "weighted"]),
    st.booleans(),
)
def test_what_floats_give_is_reproduced_and_ten_tolerances_off_is_not(data, average, is_weighted):
    y_true, y_pred, weights = map(list, zip(*data, strict=True))
    weights = weights if is_weighted else [1] * len(data)
    options = {"average": average, "sample_weight": weights, "zero_division": 0}
    double = sklearn.metrics.f1_score(y_true, y_pred, **options)
    single = in_float32(y_true, y_pred, weights, average)
    right = [repr(double), f"{100 * double!r}%", f"{double:.18e}", str(single), repr(single.item())]
    right += [f"{100 * single.item()!r}%", f"{np.float32(100) * single}%"]
    exact, wrong = reference.f1_score(y_true, y_pred, **options), []
    for bits, kind in ((53, float), (24, np.float32)):
        size = len(data), len({*y_true, *y_pred})
        rule = tolerance_for(
            bits, average, *size, weight=9 if is_weighted else None, are_whole=False
        )
        off = exact + Fraction("10.01") * rule.of_score(exact) * (1 if exact < 0.5 else -1)
        wrong.append(f"{float(kind(off)):.17e}")
    frame = pl.DataFrame({"gold": y_true, "pred": y_pred, "weight": weights})
    claims = [f"{average}-f1={figure}" for figure in right + wrong]
    stated = {"weight_column": "weight"} if is_weighted else {}
    found = audit(frame, claims=claims, accept="other-numbering", **stated).claims
    assert [found[claim] for claim in claims] == [True] * len(right) + [False, False]


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_mean_and_its_spread_as_numpy_gives_them(kind):
    for seed in range(10):
        y_true, y_pred = np.random.default_rng(seed).integers(0, 3, (2, 5, 40))
        scores = map(lambda *y: sklearn.metrics.f1_score(*y, average="macro"), y_true, y_pred)
        scores, by = np.array(list(scores), kind), np.arange(200) // 40
        claims = [f"mean-macro-f1={scores.mean()!s}±{scores.std(ddof=n)!s}" for n in (0, 1)]
        claims.append(f"mean-macro-f1={scores.mean().item()} ({scores.std().item()})")
        assert audit(y_true.ravel(), y_pred.ravel(), by=by, claims=claims)
        off = f"mean-macro-f1={scores.mean()!s}±{statistics.pstdev(map(float, scores)) + 1e-12}"
        assert not audit(y_true.ravel(), y_pred.ravel(), by=by, claims=off)


@pytest.mark.parametrize(
    "text",
    [
        "77.6 (2.5)",
        "77.6(2.5)",
        "77.6% (2.5%)",
        "77.6 (+/- 2.5)",
        "77.6 (SD 2.5)",
        r"77.6 $\pm$ 2.5",
        r"$77.6_{\pm 2.5}$",
        r"$77.6\%\,\pm\,2.5\%$",
        "7.76e-1 ± 2.5e-2",
    ],
)
def test_the_ways_to_print_a_spread(text):
    claim = read_claim(f"mean-f1={text}")
    assert (claim.printed.value, claim.spread.value) == (Fraction("0.776"), Fraction("0.025"))
    assert claim.printed.decimals == claim.spread.decimals == 3


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("dice", "14/19"),
        ("iou", "7/12"),
        ("jaccard", "7/12"),
        ("mIoU", "131/216"),
        ("npv", "17/20"),
        ("Negative predictive value", "17/20"),
        ("TPR", "14/17"),
        ("Spec", "17/24"),
        ("dice_coef", "14/19"),
        ("bal_acc", "625/816"),
        ("fpr", "7/24"),
        ("fnr", "3/17"),
        ("fnr[0]", "7/24"),
        ("Balanced Accuracy", "625/816"),
        ("balanced_acc", "625/816"),
    ],
)
def test_the_other_names(rows, name, value):
    """[FIGURE-NAMES]"""
    assert judged(f"{rows} --beta 2", f"{name}=0.01", 1)["computed"]["exact"] == value
    page = run(f"{rows} --interval wilson --format html", "--claim", f"{name}=0.01")
    assert (page.exit_code, "FIGURE-NAMES" in page.stdout) == (1, True)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_balanced_accuracy_and_iou_are_those_of_scikit_learn(pairs):
    y = list(map(list, zip(*pairs, strict=True)))
    claims = {"balanced-accuracy": repr(sklearn.metrics.balanced_accuracy_score(*y))}
    for average in ("micro", "macro", "weighted"):
        claims[f"{average}-iou"] = repr(float(sklearn.metrics.jaccard_score(*y, average=average)))
    assert audit(*y, claims=claims, accept=["other-numbering", "unlike-labels"])


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("binary-f1>=0.7368", 0),
        ("f1 ≥ 73.68%", 0),
        ("binary-f1>=0.736843", 1),
        ("binary-f1>=0.74", 1),
        ("binary-f1>=0.7368421052631579", 1),
        ("f1>=0.75", 1),  # which micro meets
        ("npv>=0.85", 0),
        ("npv>0.85", 1),
        ("npv<=85", 0),
        ("npv<85", 1),
    ],
)
def test_a_bound_is_exact(rows, claim, status):
    """[FIGURE-BOUND]"""
    found = judged(rows, claim, status)
    assert (found["verdict"], found["tried"]) == (("met", "not-met")[status], [])
    for form in ("text", "markdown", "html"):
        assert (
            run(rows, "--claim", claim, "--format", form, "--record", "r.json").exit_code == status
        )
    assert run("verify r.json").exit_code == 0


def test_a_missed_bound_shows_the_digit_that_misses_it():
    matrix = lines("m.csv", "1,0", "300001,699999")
    text = run(f"audit {matrix} --confusion-matrix true-rows --claim recall>=0.7").stdout
    assert "NOT MET. The files give 0.699999." in text


def test_nan_meets_no_bound_and_0_over_0_meets_one_weakly():
    line = f"audit {lines('g.txt', 0, 0)} {lines('p.txt', 0, 1)}"
    assert judged(line, "fnr<=0.05")["weak"]
    for claim in ("fnr<=0.05", "fnr>=0"):
        assert judged(f"{line} --zero-division nan", claim, 1)["verdict"] == "not-met"


@pytest.mark.parametrize(
    ("claim", "part"),
    [
        ("f1>=0.5", "needs an average"),
        ("macro-f1>=nan", "takes one number"),
        ("mean-macro-f1>=0.5±0.1", "takes one number"),
        ("mean-macro-f1=77.6(2)", "has no figure"),
        ("macro-f1=>0.5", "unknown"),
    ],
)
def test_what_is_unclear_is_refused(claim, part):
    line = f"audit {lines('g.txt', *'abc')} {lines('p.txt', *'abb')}"
    assert part in refusal(line, "--claim", claim)


def test_signs_in_labels_and_slices_are_no_bounds():
    y = ["<=50K", ">50K", ">50K"], ["<=50K", "<=50K", ">50K"]
    claims = ["f1[<=50K]=0.667", "f1[>50K]>=0.6", "micro-f1@<unk>=0.50", "micro-f1@<5>=0.9"]
    assert not audit(*y, by=["<unk>", "<unk>", "<5>"], claims=claims).claims["micro-f1@<5>=0.9"]
    assert audit(*y, by=["<unk>", "<unk>", "<5"], claims=[*claims[:3], "micro-f1@<5 >= 0.9"])
    assert audit(*y, claims={"macro-f1": ">=0.6", "f1[>50K]": "0.667"})


@pytest.mark.parametrize(
    ("spread", "hint"), [("0.667", "two standard deviations"), ("0.236", "the standard error")]
)
def test_a_spread_of_another_kind_is_named(spread, hint):
    y = [1] * 6, [1, 1, 0, 0, 0, 0]
    found = audit(*y, by=[0, 1, 1, 1, 1, 1], claims=f"mean-binary-f1=0.667±{spread}")
    assert f"the spread is neither; it matches {hint}" in str(found)


def test_a_study_gates_on_a_mean(rows):
    lines("other.csv", "gold,pred", "1,1", "0,0")
    for bound, status in (("0.86", 0), ("0.87", 1)):
        runs = f'predictions = ["rows.csv", "other.csv"]\nclaims = ["mean-f1>={bound}"]'
        write("s.toml", f'format = 1\n[[run]]\nname = "a"\n{runs}\n')
        assert run("audit --study s.toml").exit_code == status
        assert f"{1 - status} of 1 claim met" in study("s.toml").render()


@pytest.mark.parametrize(
    ("claim", "said", "is_weak"),
    [
        ("macro-f1=1", "no decimals", True),
        ("f1=0.7561", "just the accuracy. The binary f1 is 0.7368", True),
        ("recall=0.7561", "Only micro or weighted", True),
        ("fnr<=9.5e1", "", False),
        ("fnr>=1.40", "read as a percentage", False),
        ("fnr>=1.40%", "", False),
        ("micro-f1=0.7561", "", False),
        ("f1=74", "", False),
    ],
)
def test_a_weak_verdict_says_so(rows, claim, said, is_weak):
    """[FIGURE-WEAK]"""
    found = judged(rows, claim)
    assert (found["weak"], bool(found["notes"])) == (is_weak, bool(said))
    for form in ("text", "html"):
        text = run(rows, "--claim", claim, "--format", form).stdout
        assert said in " ".join(text.split())
        assert ("verdict is weak" in text) == is_weak


def explained(line, claim):
    return {(x["convention"], x["detail"]) for x in judged(line, claim, 1)["explanations"]}


LOGITS = {1: [2.0, 0.9, 0.3, 0.2, -0.4], 0: [0.7, 0.1, 0.05, -0.2, -1.0, -2.0]}


@pytest.mark.parametrize(
    ("scale", "threshold", "claim", "explanation"),
    [
        (float, "0", "f1=0.50000", ("sigmoid-left-out", "")),
        (lambda x: 1 / (1 + np.exp(-x)), "0.5", "f1=0.50000", ("sigmoid-left-out", "")),
        (float, "0.5", "f1=0.66667", ("sigmoid-left-out", "by this run, not by the claim")),
        (float, "-1.5", "f1=0.80000", ("threshold-from-prevalence", "")),
    ],
)
def test_explanations_from_scores(scale, threshold, claim, explanation):
    lines("s.csv", "gold,pred", *(f"{y},{scale(x)}" for y in LOGITS for x in LOGITS[y]))
    assert explanation in explained(f"audit s.csv --threshold {threshold}", f"binary-{claim}")


def test_explanations_of_multilabel_figures():
    gold, predicted = ["ab", "a", "", "", "b", "a", "b"], ["a", "ab", "a", "", "b", "", "b"]
    pairs = zip(map(list, gold), map(list, predicted), strict=True)
    line = "audit " + lines("r.jsonl", *(json.dumps({"gold": a, "pred": b}) for a, b in pairs))
    assert ("empty-gold-dropped", "") in explained(line, "micro-f1=0.727273")
    columns = [([x in row for row in gold], [x in row for row in predicted]) for x in "ab"]
    for average in ("weighted", "macro"):
        mean = np.mean([sklearn.metrics.f1_score(*y, average=average) for y in columns])
        assert ("columns-as-two-classes", average) in explained(line, f"macro-f1={mean:.6f}")


def test_sentences_without_a_gold_entity_may_have_been_dropped():
    lines("t.conll", "a B-X B-X", "b O B-X", "", "c O B-X", "d O O")
    assert ("empty-gold-dropped", "") in explained("audit t.conll --spans iob2", "micro-f1=0.6667")
