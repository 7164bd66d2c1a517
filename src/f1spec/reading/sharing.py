"""A file that several runs read."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from f1spec.reading.loading import Loaded
from f1spec.reading.options import ReadingOptions
from f1spec.reading.sources import Source, check_file, parts_of


class SharedSource(Source):
    """It is hashed once and, as a gold file, loaded once for each set of options."""

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            parts_of(path)
        else:
            check_file(path)
        super().__init__(path)
        self._sha256: str | None = None
        self._golds: dict[ReadingOptions, Loaded] = {}

    def sha256(self) -> str:
        self._sha256 = self._sha256 or super().sha256()
        return self._sha256

    def as_gold(self, options: ReadingOptions, load: Callable[[], Loaded]) -> Loaded:
        """A shallow copy: later stages replace fields of a `Loaded`, and change none in place."""
        if options not in self._golds:
            self._golds[options] = load()
        return replace(self._golds[options])
