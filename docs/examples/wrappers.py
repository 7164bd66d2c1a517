"""Implementations that `f1spec check` cannot call as they are, each with its wrapper."""

import sqlite3


class TheirMeter:
    """It takes one row at a time."""

    def __init__(self):
        self.hits = self.errors = 0

    def add(self, output, label):
        self.hits += output == label == 1
        self.errors += output != label

    def value(self):
        return 2 * self.hits / (2 * self.hits + self.errors) if self.hits else 0.0


class Meter(TheirMeter):
    def update(self, y_true, y_pred):
        for label, output in zip(y_true, y_pred, strict=True):
            self.add(output, label)

    def compute(self):
        return self.value()


QUERY = "SELECT 2.0 * SUM(t AND p) / MAX(SUM(t) + SUM(p), 1) FROM results"


def sql_f1(y_true, y_pred):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE results (t INTEGER, p INTEGER)")
    rows = [(int(t), int(p)) for t, p in zip(y_true, y_pred, strict=True)]
    database.executemany("INSERT INTO results VALUES (?, ?)", rows)
    return database.execute(QUERY).fetchone()[0]
