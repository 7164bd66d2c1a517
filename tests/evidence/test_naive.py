"""The naive model passes every worked example, and the exhaustive comparison can fail."""

import warnings
from types import SimpleNamespace

import pytest

from f1spec import reference, spec
from tests.evidence import exhaustive, naive

SMALL = [exhaustive.Bound("1-D 1x2 2x2"), exhaustive.Bound("matrix 1x2")]


@pytest.mark.parametrize("example", spec.examples(), ids=lambda example: example.id)
def test_worked_example(example):
    function = getattr(naive, example.function)
    if example.refused:
        with pytest.raises(naive.Refusal):
            function(**example.arguments)
    else:
        result, due = function(**example.arguments)
        assert exhaustive.plain(result) == exhaustive.plain(example.result)
        assert sorted(due) == sorted(example.warnings)


def test_the_right_oracle_passes(capsys):
    assert exhaustive.run(SMALL) == 0
    assert "no difference" in capsys.readouterr().out


def swaps_the_inputs(y_true, y_pred, **options):
    return reference.precision_recall_fscore_support(y_pred, y_true, **options)


def rounds(**arguments):
    *scores, support = reference.precision_recall_fscore_support(**arguments)
    return (*(s if isinstance(s, list) else float(s) for s in scores), support)


def never_warns(**arguments):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return reference.precision_recall_fscore_support(**arguments)


def accepts_samples_on_1d(**arguments):
    if arguments["average"] == "samples" and isinstance(arguments["y_true"][0], int):
        arguments["average"] = "micro"
    return reference.precision_recall_fscore_support(**arguments)


def refuses_labels(**arguments):
    if "labels" in arguments:
        raise ValueError("labels")
    return reference.precision_recall_fscore_support(**arguments)


def warns_as_it_refuses(**arguments):
    try:
        return reference.precision_recall_fscore_support(**arguments)
    except ValueError:
        warnings.warn("refused", UserWarning, stacklevel=2)
        raise


@pytest.mark.parametrize(
    "wrong",
    [
        swaps_the_inputs,
        rounds,
        never_warns,
        accepts_samples_on_1d,
        refuses_labels,
        warns_as_it_refuses,
    ],
)
def test_a_wrong_oracle_is_reported(wrong, capsys):
    oracle = SimpleNamespace(
        precision_recall_fscore_support=wrong,
        multilabel_confusion_matrix=reference.multilabel_confusion_matrix,
    )
    assert exhaustive.run(SMALL, oracle) == 1
    assert "DIFFERENCE in precision_recall_fscore_support(" in capsys.readouterr().out
