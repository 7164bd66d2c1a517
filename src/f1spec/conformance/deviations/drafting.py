"""Write findings as a deviation file, preferring rules, then witnesses, then hashes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from f1spec import notation, reference
from f1spec.conformance.cases import scripts
from f1spec.conformance.cases.judging import WARNING, Mismatch, Observation
from f1spec.conformance.deviations.files import fingerprint, gist, identity, write_case
from f1spec.conformance.deviations.rules import AS_WITNESS, SIZES
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.diagnosis.signs import BY_ZERO, kind, summary_of_convention
from f1spec.conventions import Scope, Variant, in_scope

_MOST_WITNESSES, _LONGEST_CALL, _ENOUGH = 12, 300, 3


@dataclass
class _Entry:
    clause: str
    summary: str
    witnesses: list[Observation]
    rule: str = ""
    when: Sequence[str] = ()
    hashes: list[str] = field(default_factory=list)


def draft(findings: Iterable[Finding]) -> str:
    """A file that excuses the failing cases of these findings."""
    findings = list(findings)
    entries = [*_conventions(findings), *(_other(x) for x in findings if not x.conventions)]
    cases = (witness.case for entry in entries for witness in entry.witnesses)
    lines = [f"format = {2 if any(case.scores or case.style for case in cases) else 1}"]
    for number, entry in enumerate(entries, 1):
        lines += _lines(number, entry)
    return "\n".join(lines) + "\n"


def _conventions(findings: list[Finding]) -> Iterator[_Entry]:
    """An entry with a rule for each convention, in the order in which the conventions combine."""
    for finding in findings:
        for variant in finding.conventions:
            spared = finding.spared - {str(x.reading.options.average) for x in finding.failures}
            averages = " or ".join(x for x in map(str, reference.AVERAGES) if x not in spared)
            summary, when = summary_of_convention(variant), [averages] if spared else []
            yield _Entry(finding.clause, summary, [finding.witness], variant.rule, when)


def _other(finding: Finding) -> _Entry:
    witness, left = finding.witness, finding.failures
    entry = _Entry(finding.clause, finding.summary, [witness])
    if witness.expected.kind == "result" and not (finding.earlier or witness.case.script):
        wrong = [each for each in left if each.family is Mismatch.VALUE]
        examples = _wordings(witness, left)
        alike = [each for each in left if any(_is_alike(x, each) for x in examples)]
        if len(wrong) >= _ENOUGH and (formula := _formula([witness, *wrong])):
            entry.rule, left = formula.rule, [x for x in left if x.family is not Mismatch.VALUE]
        elif alike and (not wrong or len(alike) == len(wrong) >= _ENOUGH):
            functions = " or ".join(sorted({each.case.function for each in [witness, *alike]}))
            entry.rule, entry.when = AS_WITNESS, finding.needs or [functions]
            entry.witnesses, excused = examples, set(alike)
            left = [each for each in left if each not in excused]
    left = [each for each in left if identity(each.case) != identity(witness.case)]
    short = [each for each in left if len(write_case(each.case)) <= _LONGEST_CALL]
    # Under `as-witness` a further witness would widen the rule.
    if len(short) <= _MOST_WITNESSES and entry.rule != AS_WITNESS and not finding.earlier:
        entry.witnesses += short
    entry.hashes = sorted({fingerprint(each) for each in left if each not in entry.witnesses})
    return entry


def _wordings(witness: Observation, failures: list[Observation]) -> list[Observation]:
    """The witness and, if it divided by zero, a case for each other wording of that error."""
    examples = {gist(witness.got): witness}
    for each in failures if kind(witness)[1] == BY_ZERO else ():
        if kind(each) == kind(witness) and len(write_case(each.case)) <= _LONGEST_CALL:
            examples.setdefault(gist(each.got), each)
    return list(examples.values())


def _formula(wrong: list[Observation]) -> Variant | None:
    """The library-specific convention that reproduces all these answers, if there is one."""
    library = in_scope(Scope.LIBRARY).values()
    variants = (Variant(x.name, size) for x in library for size in (SIZES if x.sized else [""]))
    return next((x for x in variants if all(each.follows([x]) for each in wrong)), None)


def _is_alike(witness: Observation, other: Observation) -> bool:
    """Whether the rule `as-witness` would excuse the other case even with no slack for floats."""
    ours, theirs = witness.got, other.got
    if other.expected.kind != "result" or other.family != witness.family:
        return False
    if ours.kind != "result":
        return gist(ours) in theirs.detail
    value, exact = ours.value, other.expected.value
    if isinstance(exact, list) and not isinstance(value, list):
        value = [value] * len(exact)
    return other.family is Mismatch.VALUE and repr(value) == repr(theirs.value)


def _lines(number: int, entry: _Entry) -> Iterator[str]:
    yield from ("", "[[deviation]]", f'id = "{entry.clause.lower()}-{number}"')
    yield from (f'clause = "{entry.clause}"', 'kind = "defect"')
    yield from (f"summary = {_quoted(entry.summary + '.')}", 'source = "f1spec check"')
    if entry.rule:
        yield f"rule = {_quoted(entry.rule)}"
    if entry.when:
        yield f"when = [{', '.join(map(_quoted, entry.when))}]"
    if entry.hashes:
        yield "# No rule fits these cases. The hashes are only valid for this seed and release."
        yield from ("cases = [", *(f'    "{each}",' for each in entry.hashes), "]")
    for witness in entry.witnesses:
        yield from ("", "[[deviation.witness]]", *_witness_lines(witness))


def _witness_lines(observation: Observation) -> list[str]:
    case, got = observation.case, observation.got
    lines = [f"call = {_quoted(write_case(case))}"]
    if case.containers:
        pairs = ", ".join(f'{name} = "{kind}"' for name, kind in case.containers.items())
        lines.append(f"containers = {{ {pairs} }}")
    if case.script:
        lines.append(f"script = {json.dumps(list(map(scripts.write_step, case.script)))}")
    if case.scores:
        given = {key: value for key, value in case.scores._asdict().items() if value is not None}
        pairs = ", ".join(f"{key} = {json.dumps(value)}" for key, value in given.items())
        lines.append(f"scores = {{ {pairs} }}")
    if case.style:
        lines.append(f"style = {_quoted(case.style)}")
    if got.kind != "result":
        return [*lines, f'gives = "{got.kind}"', f"message = {_quoted(gist(got))}"]
    lines.append(f'gives = "{notation.write_value(got.value)}"')
    if observation.symptom == "warning":
        lines.append(f"warns = {got.warnings.count(WARNING)}")
    return lines


def _quoted(text: str) -> str:
    """JSON's escapes are TOML's too, but TOML also forbids a bare DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
