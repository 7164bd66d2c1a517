"""Adapt a case to what the implementation supports, instead of skipping it."""

from f1spec.conformance.cases import Case, without_options
from f1spec.conformance.cases.expectation import ALL_SCORES, average_of
from f1spec.conformance.cases.rows import renamed
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.capabilities import form_of

_OPTIONAL = ("labels", "pos_label", "sample_weight", "zero_division", "warn_for")


def within_reach(subject: Subject, case: Case) -> Case | None:
    """The valid case with unsupported options removed and labels renamed, or None."""
    call, offered = subject.calls.get(case.function), subject.capabilities
    keywords = set(offered.keywords).intersection(call.keywords if call else offered.keywords)
    optional = (*_OPTIONAL, "beta") if case.function == ALL_SCORES else _OPTIONAL
    lacking = {name for name in optional if name in case.options and name not in keywords}
    if not offered.takes_fill(case):
        lacking.add("zero_division")
    needs_pos_label = "pos_label" in lacking and average_of(case) == "binary"
    if form_of(case.y_true) == "1-D" and (needs_pos_label or offered.lacks_labels(case)):
        case = _numbered(case, 1 if offered.label_values == "0/1" else offered.max_label)
    case = subject.fitted(without_options(case, *lacking))
    return case if subject.supports(case) else None


def _numbered(case: Case, highest: int | None) -> Case:
    """Renumber the classes from 0, with 1 as positive. Classes above `highest` are merged."""
    labels = sorted({*case.y_true, *case.y_pred, *(case.options.get("labels") or ())})
    if average_of(case) == "binary":
        positive = case.options.get("pos_label", 1)
        names = {label: int(label == positive) for label in labels}
        return renamed(without_options(case, "labels", "pos_label"), names)
    count = len(labels) if highest is None else highest + 1
    names = {label: number % count for number, label in enumerate(labels)}
    return renamed(without_options(case, "pos_label"), names)
