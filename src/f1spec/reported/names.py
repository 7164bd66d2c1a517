"""Other metric names that appear in results tables, such as accuracy and IoU. [FIGURE-NAMES]"""

from typing import NamedTuple

from f1spec.conventions.question import IOU, MISS_RATE


class Name(NamedTuple):
    metric: str  # as a `Question` has it
    meaning: str
    of_absence: bool = False  # the metric is taken with a label's absence as the positive class


OTHER_NAMES = {
    "accuracy": Name("recall", "Accuracy is micro recall over all labels."),
    "balanced-accuracy": Name("recall", "Balanced accuracy is macro recall over the gold labels."),
    "sensitivity": Name("recall", "Sensitivity is recall."),
    "ppv": Name("precision", "PPV is precision."),
    "dice": Name("f-score", "Dice is F1."),
    "iou": Name(IOU, "IoU is the Jaccard index."),
    "fnr": Name(MISS_RATE, "FNR is the share of the positives that were missed."),
    "specificity": Name("recall", "Specificity is the recall of a label's absence.", True),
    "npv": Name("precision", "NPV is the precision of a label's absence.", True),
    "fpr": Name(MISS_RATE, "FPR is the FNR of a label's absence.", True),
}
ACCURACIES = ("accuracy", "balanced-accuracy")  # which have no average and no label

# Other ways to write a name, as patterns that are replaced in this order. A space is also - or _.
SPELLINGS = {
    "f1": "f 1|f (?:score|measure)",
    "accuracy": "acc",
    "balanced-accuracy": "bal(?:anced)? accuracy|bacc|uar",
    "sensitivity": "sens|sn|tpr|true positive rate",
    "specificity": "spec|sp|tnr|true negative rate",
    "ppv": "positive predictive value",
    "npv": "negative predictive value",
    "fpr": "false positive rate",
    "fnr": "false negative rate",
    "dice": "dsc|dice coef(?:f|ficient)?",
    "iou": "jaccard(?: index)?",
    "macro-dice": "mdice",
    "macro-iou": "miou",
}
