"""The report's file, which may replace an earlier report."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from iml_tutor.core.replacing import OutputFormat, reserve, seal_of, sealed


def reserve_report(
    path: Path, inputs: Sequence[Path] = (), *, force: bool = False
) -> Callable[[str], None]:
    write = reserve(
        path, OutputFormat("report", [".html", ".htm"], _is_report), inputs, force=force
    )
    return lambda html: write(sealed(html, "report"))


def _is_report(text: str) -> bool:
    """The reports of the first release have no seal, and are known by how they begin and end."""
    beginning = (
        r'<!DOCTYPE html>\n<html lang="en"><head>.*\n.*\n<title>(How the model predicts.*)</title>'
        r'\n<style>[^<]*</style></head>\n<body class="iml">\n<h1>\1</h1>\n<dl>.*</dl>\n'
        r'<div class="part">\n<h2>The features</h2>\n'
    )
    end = (
        r"<h2>Library checks</h2>\n"
        r"(<p>Turned off: [^<]*</p>\n|<table>.*\n(<tr>.*\n)*</tbody></table>\n)"
        r'(<p><span class="faint">.*\n)*</div>\n</body></html>\n\Z'
    )
    return seal_of(text) == "report" or bool(re.match(beginning, text) and re.search(end, text))
