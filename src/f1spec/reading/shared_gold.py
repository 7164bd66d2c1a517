"""A file that several runs read."""

from dataclasses import replace
from pathlib import Path

from f1spec.reading.labels.loading import Loaded, load
from f1spec.reading.options import ReadingOptions
from f1spec.reading.sources import Source, check_file, parts_of
from f1spec.reading.tables import InputFile


class SharedSource(Source):
    """It is hashed once and, as a gold file, loaded once for each set of options."""

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            parts_of(path)
        else:
            check_file(path)
        super().__init__(path)
        self.golds: dict[ReadingOptions, Loaded] = {}


def load_gold(file: InputFile) -> Loaded:
    if not isinstance(file.origin, SharedSource):
        return load(file, (0,))
    if file.options not in file.origin.golds:
        file.origin.golds[file.options] = load(file, (0,))
    # A shallow copy will do: later stages replace fields of a `Loaded`, and change none in place.
    return replace(file.origin.golds[file.options])
