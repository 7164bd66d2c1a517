"""Reads a sheet's XML for what its values do not show: its extent, errors and formulas.

fastexcel reports none of these, and openpyxl cannot open strict workbooks or those with odd styles.
"""

import posixpath
import zipfile
from collections import defaultdict
from functools import cache, reduce
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from f1spec.reading.tables import OddCells


@cache
def column_number(letters: str) -> int:
    """The number of a column from its letters, where A is 1."""
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters.upper(), 0)


def column_letters(number: int) -> str:
    above, last = divmod(number - 1, 26)
    return (column_letters(above) if above else "") + chr(65 + last)


class Survey:
    """One pass over a sheet, in little memory. Columns and rows count from 1."""

    def __init__(self, part: IO[bytes], awaits_computing: bool) -> None:
        self.filled = self.width = self.height = 0
        self.hidden: list[int] = []  # the rows that have values and are not shown
        self.errors: dict[int, OddCells] = defaultdict(OddCells)
        self.uncomputed: dict[int, OddCells] = defaultdict(OddCells)
        self.unsure_zeros: dict[int, OddCells] = {}
        self.error_values: set[bytes] = set()
        self._zeros: dict[int, OddCells] = defaultdict(OddCells)
        self._computed: set[int] = set()
        self._row = self._column = 0
        self._type, self._is_formula, self._is_hidden = "", False, False
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.ParseFile(part)
        # A library that cannot compute formulas stores 0, and asks that they be computed later.
        for j, zeros in self._zeros.items() if awaits_computing else ():
            (self.unsure_zeros if j in self._computed else self.uncomputed)[j] = zeros

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            place = attributes.get("r", "")
            letters = place.rstrip("0123456789")
            self._column = column_number(letters[:7]) if place else self._column + 1
            self._row = int(place[len(letters) :] or self._row)
            self._type, self._is_formula = attributes.get("t", ""), False
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            self._is_hidden = attributes.get("hidden") in ("1", "true")
        elif tag in ("v", "is", "f"):
            if tag != "f":
                self.filled += 1
                if self._is_hidden and self.hidden[-1:] != [self._row]:
                    self.hidden.append(self._row)
                self.width, self.height = max(self.width, self._column), max(self.height, self._row)
            self._is_formula |= tag == "f"
            if self._is_formula or self._type == "e":  # only such cells are worth following
                self._text: list[str] = []
                self._parser.CharacterDataHandler = None if tag == "f" else self._text.append
                self._parser.EndElementHandler = self._end

    def _end(self, tag: str) -> None:
        if tag.rpartition(":")[2] != "c":
            return
        self._parser.CharacterDataHandler = self._parser.EndElementHandler = None
        value, j = "".join(self._text).strip(), self._column
        place = f"{column_letters(j)}{self._row}"
        if self._type == "e":
            self.errors[j].add(self._row, f"{value[:20]} in {place}")
            self.error_values.add(value.encode())
        elif not value and self._type != "str":
            self.uncomputed[j].add(self._row, place)
        elif value == "0":
            self._zeros[j].add(self._row, place)
        else:
            self._computed.add(j)


def surveys_of(book: zipfile.ZipFile) -> dict[str, Survey]:
    """The survey of each sheet, by sheet name."""
    parts = {name.replace("\\", "/").lower(): name for name in book.namelist()}
    workbook, relations = (
        ElementTree.fromstring(book.read(parts[name]))
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {each.get("Id"): each.get("Target", "") for each in relations}
    asked = (each.get("fullCalcOnLoad") for each in workbook.iterfind("{*}calcPr"))
    awaits_computing = not {"1", "true"}.isdisjoint(asked)
    surveys = {}
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        (link,) = (value for name, value in sheet.items() if name.endswith("}id"))
        target = targets[link].lower().lstrip("/").removeprefix("xl/")
        with book.open(parts[posixpath.normpath(f"xl/{target}")]) as part:
            surveys[sheet.attrib["name"]] = Survey(part, awaits_computing)
    return surveys
