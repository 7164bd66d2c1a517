"""Which label was predicted for which, where each row has one."""

from collections import defaultdict
from dataclasses import dataclass

from f1spec.audit.scores.counts import Scored, grouped
from f1spec.reference import Exact


@dataclass(frozen=True)
class Confusions:
    labels: list[str]  # the scored ones in their order, then those left out
    weights: dict[tuple[str, str | None], Exact]  # by gold and predicted label; None if missing


def confusions_in(scored: Scored) -> Confusions | None:
    """None for label sets and entities, where an error does not pair one label with another."""
    if scored.rows.multilabel or scored.entities:
        return None
    (data,) = grouped(scored.rows)
    weights: dict[tuple[str, str | None], Exact] = defaultdict(int)
    for (truth,), predicted, weight in zip(data.truth, data.predicted, data.weights, strict=True):
        weights[str(truth), next(map(str, predicted), None)] += weight
    labels = dict.fromkeys(map(str, [*scored.macro.labels, *data.present]))
    return Confusions(list(labels), {pair: weight for pair, weight in weights.items() if weight})
