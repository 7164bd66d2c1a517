"""Spark in local mode: MLlib's MulticlassMetrics and MultilabelMetrics.

Spark's evaluators and PySpark's classes call these two. They are used directly in the JVM, since
building a data frame for each case would take most of the run.
"""

import atexit
import os
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from typing import Any

from f1spec.conformance.subjects.adapters.translation import WEIGHTED, Call, Translated, need
from f1spec.conformance.subjects.capabilities import FORMS
from f1spec.conformance.subjects.python import versions_of

_SETTINGS = {
    "spark.master": "local[1]",
    "spark.app.name": "f1spec",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


def subject() -> Translated:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    pyspark, protocol = import_module("pyspark"), import_module("py4j.protocol")
    context = pyspark.SparkContext(conf=pyspark.SparkConf().setAll(list(_SETTINGS.items())))
    atexit.register(context.stop)
    jvm = context._jvm
    evaluation = jvm.org.apache.spark.mllib.evaluation
    pair, triple, double = jvm.scala.Tuple2, jvm.scala.Tuple3, jvm.double

    def doubles(labels: tuple[float, ...]) -> Any:
        array = context._gateway.new_array(double, len(labels))
        for i, label in enumerate(labels):
            array[i] = label
        return array

    @lru_cache(maxsize=256)  # one input is mostly asked about in several ways
    def metrics_of(rows: tuple[Any, ...], multilabel: bool) -> Any:
        if multilabel:
            items = [pair(doubles(p), doubles(t)) for p, t, _ in rows]
        else:
            items = [triple(p, t, weight) for (p,), (t,), weight in rows]
        kind = evaluation.MultilabelMetrics if multilabel else evaluation.MulticlassMetrics
        return kind(context._jsc.parallelize(items, 1).rdd())

    def score(call: Call) -> Any:
        data = call.reading.data
        numbers = [*data.present, *call.reading.labels]
        need(all(isinstance(x, int) and abs(x) <= 2**53 for x in numbers), "non-double labels")
        need(len(data.truth) == call.reading.size, "input in runs")
        call.need_every_label()
        method, extra = _method(call)
        sides = ([tuple(map(float, sorted(r))) for r in s] for s in (data.predicted, data.truth))
        weights = [1.0] * len(data.truth) if call.weights is None else call.weights.tolist()
        try:
            metrics = metrics_of(tuple(zip(*sides, weights, strict=True)), call.multilabel)
            if call.average not in ("binary", None):
                return getattr(metrics, method)(*extra)
            scores = [getattr(metrics, method)(float(x), *extra) for x in call.reading.labels]
        except protocol.Py4JJavaError as error:
            raise RuntimeError(error.java_exception.toString()) from None
        return scores if call.average is None else scores[0]

    averages = ["binary", None, "micro", "weighted", "samples"]
    offered = replace(WEIGHTED, averages=averages, forms=FORMS, max_rows=1000)
    versions = versions_of("pyspark") | {"java": jvm.System.getProperty("java.version")}
    return Translated("spark", versions, offered, score)


def _method(call: Call) -> tuple[str, list[float]]:
    """The name of the method, and its arguments after the label."""
    if call.multilabel:
        need(call.average != "weighted", "average weighted on multilabel input")
        need(call.metric != "fbeta" and call.weights is None, "beta or weights on multilabel input")
    else:
        need(call.average != "micro", "average micro on 1-D input")
    name = call.metric
    extra: list[float] = []
    if name.startswith("f"):
        name, extra = ("f1Measure", []) if call.multilabel else ("fMeasure", [call.beta])
    if call.average in ("micro", "weighted"):
        name = f"{call.average}{name[0].upper()}{name[1:]}"
    return name, extra
