"""Five libraries' binary scores, as a maintainer would wrap them for `f1spec check`."""


def mlxtend(y_true, y_pred):
    from mlxtend.evaluate import scoring

    return scoring(y_true, y_pred, metric="f1")


def rapidstats(y_true, y_pred):
    from rapidstats.metrics import confusion_matrix

    return confusion_matrix(y_true, y_pred).fbeta


def polars_ds(y_true, y_pred):
    import polars as pl
    from polars_ds import query_binary_metrics

    metrics = pl.DataFrame({"t": y_true, "p": y_pred}).select(query_binary_metrics("t", "p")).item()
    return metrics["f"] if isinstance(metrics, dict) else metrics


def pycm(y_true, y_pred):
    from pycm import ConfusionMatrix

    return ConfusionMatrix(list(y_true), list(y_pred)).F1[1]


def pycm_precision(y_true, y_pred):
    from pycm import ConfusionMatrix

    return ConfusionMatrix(list(y_true), list(y_pred)).PPV[1]


def nltk(y_true, y_pred):
    from nltk import ConfusionMatrix

    return ConfusionMatrix(y_true, y_pred).f_measure(1)
