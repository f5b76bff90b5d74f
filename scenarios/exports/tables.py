"""An export as lines of cells, whether it is delimited text or an HTML table."""

import csv
import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple

SEPARATORS = "\t,;|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LINES_IN_A_ROW = 8  # a quoted cell may hold line breaks
_SWALLOWED_A_ROW = re.compile(r"\d:\d\d|\n$")
_PADDING = str.maketrans("", "", "\0\x1a\ufeff\u200b\u200e\u200f")


class Refusal(Exception):
    """The export cannot become a scenario. The text is for the user, and says what would help."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class Line(NamedTuple):
    number: int
    cells: list[str]


def text_lines(source: bytes) -> list[str]:
    if source.startswith(_WORKBOOKS):
        raise Refusal("this is a spreadsheet workbook; save it as CSV")
    # Names are thrown away, so bytes that are not UTF-8 matter only in an id or a time, where they are reported.
    text = source.decode(json.detect_encoding(source), "replace")
    return re.split(r"\r{0,2}\n|\r", text.translate(_PADDING))


def is_html(lines: list[str]) -> bool:
    return next((line.lstrip() for line in lines if line.strip()), "").startswith("<")


def delimited(lines: list[str], separator: str) -> Iterator[Line]:
    """The lines that are not blank."""
    index = 0
    while index < len(lines):
        try:
            cells, used = _first_row(lines[index : index + _LINES_IN_A_ROW], separator)
        except csv.Error as error:
            raise Refusal(f"this is no table: {error}", index + 1) from None
        if any(cells := [cell.strip() for cell in cells]):
            yield Line(index + 1, cells)
        index += used


def _first_row(lines: list[str], separator: str) -> tuple[list[str], int]:
    """Its cells, and how many lines it took. A stray quote in a name must not swallow the rows after it."""
    if '"' in lines[0]:
        reader = csv.reader([f"{line}\n" for line in lines], delimiter=separator, skipinitialspace=True)
        cells = next(reader)
        if not any("\n" in cell and _SWALLOWED_A_ROW.search(cell) for cell in cells):
            return cells, reader.line_num
    return next(csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)), 1


class _HtmlRows(HTMLParser):
    """Either tag of a row ends it, since exporters leave out the one or the other."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Line] = []
        self._in_row = self._in_cell = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("td", "th"):
            if not self._in_row:
                self.rows.append(Line(self.getpos()[0], []))
            self.rows[-1].cells.append("")
            self._in_row = self._in_cell = True
        else:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._in_row &= tag not in ("tr", "table")
        self._in_cell &= self._in_row and tag not in ("td", "th")

    def handle_data(self, data: str) -> None:
        if self._in_cell:
            self.rows[-1].cells[-1] += data


def html_table(lines: list[str]) -> list[Line]:
    parser = _HtmlRows()
    try:
        parser.feed("\n".join(lines))
        parser.close()
    except AssertionError as error:  # how the parser refuses a malformed declaration
        raise Refusal(f"this is no HTML table: {error}", parser.getpos()[0]) from None
    rows = (Line(number, [cell.strip() for cell in cells]) for number, cells in parser.rows)
    return [row for row in rows if any(row.cells)]
