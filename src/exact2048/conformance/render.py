"""A report as text and as JUnit XML."""

import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator
from xml.etree import ElementTree

from exact2048.conformance.protocol import Misbehaviour
from exact2048.conformance.report import CAVEAT, CRASH, Example, Report, RuleResult
from exact2048.text import counted, printable

_BOARD = re.compile(r"-?\d+([,/]-?\d+)+")


def as_text(report: Report, *, allow: Collection[str] = (), width: int = 100) -> str:
    def wrapped(text: str, first: str = "") -> str:
        return textwrap.fill(
            printable(text), width, initial_indent=first, subsequent_indent=" " * len(first), break_long_words=False
        )

    size, column = "{}x{}".format(*report.size), max(len(result.rule) for result in report.rules)
    table = [
        wrapped(result.reason, f"  {_label(result, allow):<8}  {result.rule:<{column}}  ") for result in report.rules
    ]
    heading = f"{printable(report.subject)}: {size}, {counted(report.requests, 'request')}, seed {report.seed}"
    sections = [heading, "\n".join(table), *("\n".join(_failure(result)) for result in report.failures)]
    for aspect in dict.fromkeys(site.chooses for site in report.sites):
        sites = [site for site in report.sites if site.chooses == aspect]
        places = [printable(f"{site.file}:{site.line}") for site in sites]
        lines = [f"  {place}  {printable(site.code)}" for place, site in zip(places, sites, strict=True)]
        sections.append("\n".join([f"A new tile's {aspect} is chosen at", *lines]))
    sections.append("\n".join(map(wrapped, report.notes)))
    sections.append(wrapped(_summary(report, allow)) + "\n" + wrapped(CAVEAT))
    return "\n\n".join(filter(None, sections))


def as_junit(report: Report, *, allow: Collection[str] = ()) -> bytes:
    """One test case for each rule. Untested rules and allowed differences are skipped."""
    cases = []
    for result in report.rules:
        cases.append(case := _test_case(result.rule))
        reason, label = printable(result.reason), _label(result, allow)
        if label == "pass":
            ElementTree.SubElement(case, "system-out").text = reason
        elif result.rule == CRASH:
            ElementTree.SubElement(case, "error", message=reason).text = "\n".join(_failure(result))
        elif label == "FAIL":
            failure = ElementTree.SubElement(case, "failure", message=reason, type=result.kind or result.rule)
            failure.text = "\n".join(_failure(result))
        else:
            ElementTree.SubElement(case, "skipped", message=f"{label}: {reason}")
    return _test_suite(report.subject, cases)


def misbehaviour_as_junit(error: Misbehaviour) -> bytes:
    case = _test_case("protocol")
    details = "\n".join(map(printable, str(error).split("\n")))
    ElementTree.SubElement(case, "error", message=printable(error.cause)).text = details
    return _test_suite(error.place, [case])


def _test_case(name: str) -> ElementTree.Element:
    return ElementTree.Element("testcase", classname="exact2048.check", name=name)


def _test_suite(subject: str, cases: list[ElementTree.Element]) -> bytes:
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(suites, "testsuite", name=f"exact2048 check: {printable(subject)}")
    suite.extend(cases)
    counts = {"tests": "testcase", "failures": "*/failure", "skipped": "*/skipped", "errors": "*/error"}
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True)) + b"\n"


def _label(result: RuleResult, allow: Collection[str]) -> str:
    if result.status != "fail":
        return result.status
    return "allowed" if result.rule in allow else "FAIL"


def _summary(report: Report, allow: Collection[str]) -> str:
    labels = Counter(_label(result, allow).lower() for result in report.rules)
    counts = ", ".join(f"{labels[label]} {label}" for label in ("pass", "fail", "allowed", "untested") if labels[label])
    if report.conforms:
        return f"Conforms to the original as far as tested: {counts}."
    if rules := [result.rule for result in report.failures if result.rule != CRASH]:
        unfinished = ", and the check could not be finished" if len(rules) < len(report.failures) else ""
        return f"Differs from the original in {', '.join(rules)}{unfinished}: {counts}."
    return f"The check could not be finished: {counts}."


def _failure(result: RuleResult) -> Iterator[str]:
    yield result.rule.capitalize() + (f": {result.kind}" if result.kind else "")
    if result.example:
        yield from ("  " + line for line in example_lines(result.example))
    for other in result.others:
        yield from ("", *_failure(other))


def example_lines(example: Example) -> list[str]:
    return [printable(line).rstrip() for line in _example(example)]


def _example(example: Example) -> Iterator[str]:
    """Boards stand side by side, and the rest follows in words."""
    move = example.move
    got, _, after = example.got.rpartition(" on ")
    if not got or not _BOARD.fullmatch(after):
        got, after = example.got, ""
    is_slide = move and _BOARD.fullmatch(example.expected)
    parts = {
        f"board, then {move}" if move else "board": example.board,
        "after the move" if move else "new game": after,
        "expected, before any new tile" if is_slide else "expected": example.expected,
        "got": got,
    }
    grids = {title: text for title, text in parts.items() if text and _BOARD.fullmatch(text)}
    columns = [[title, *_grid(text)] for title, text in grids.items()]
    for row in zip(*columns, strict=True):
        yield "    ".join(cell.ljust(max(map(len, column))) for cell, column in zip(row, columns, strict=True))
    yield from (f"{title + ':':<9} {text}" for title, text in parts.items() if text and title not in grids)


def _grid(text: str) -> list[str]:
    """Like `Board.grid`, for a board that may hold numbers which are not tiles."""
    rows = [["." if cell == "0" else cell for cell in row.split(",")] for row in text.split("/")]
    width = max(len(cell) for row in rows for cell in row)
    return [" ".join(cell.rjust(width) for cell in row) for row in rows]
