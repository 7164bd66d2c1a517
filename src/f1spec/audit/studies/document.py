"""A study's result as the JSON that `--format json` prints and its record contains."""

from dataclasses import replace

from f1spec.audit.document import Document, claim_document, document_of
from f1spec.audit.studies.running import RunResult, StudyResult

FORMAT, VERSION = "f1spec-study", 1


def study_document(result: StudyResult) -> Document:
    about = {"title": result.study.title, "source": result.study.source}
    return {
        "format": FORMAT,
        "version": VERSION,
        **{name: text for name, text in about.items() if text is not None},
        "runs": [_run(each) for each in result.runs],
    }


def _run(each: RunResult) -> Document:
    if each.error is not None:
        claims = [{"claim": text, "verdict": "not-judged"} for text in each.run.claims]
        return {"name": each.run.name, "error": each.error, "claims": claims, "reports": []}
    return {
        "name": each.run.name,
        "claims": list(map(claim_document, each.verdicts)),
        "conventions": [convention.name for convention in each.results[0].conventions],
        "notes": each.notes,
        "reports": [document_of(replace(result, verdicts=[])) for result in each.results],
    }
