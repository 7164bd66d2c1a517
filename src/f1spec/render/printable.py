"""The base class of results that can be rendered as the command line prints them."""

import json
from abc import ABC, abstractmethod
from typing import Any

_FORMATS = ("text", "json", "markdown", "html")


class Printable(ABC):
    @abstractmethod
    def _written(self, form: str) -> str: ...

    def render(self, format: str = "text") -> str:
        """Return what the command prints with this `--format`: text, json, markdown or html."""
        if format not in _FORMATS:
            raise ValueError(f"format is {format!r:.60}; choose {' or '.join(_FORMATS)}.")
        return self._written(format)

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `--format json` as a dict."""
        return dict(json.loads(self.render("json")))

    def __repr__(self) -> str:
        return self.render().removesuffix("\n")

    def _repr_html_(self) -> str:
        return self._written("fragment")
