"""Entries as lines of TOML, with the digits of each number as they were typed."""

import re
from decimal import Decimal

from iml_tutor.marking.entries import Entries
from iml_tutor.render.cells import printable


def toml_lines(entries: Entries) -> list[str]:
    return [f"{toml_key(key)} = {toml_value(entry)}" for key, entry in entries.items()]


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(entry: object) -> str:
    if isinstance(entry, dict):
        return f"{{ {', '.join(toml_lines(entry))} }}"
    if isinstance(entry, list):
        return f"[{', '.join(map(toml_value, entry))}]"
    if isinstance(entry, str):
        escaped = re.sub(r'["\\]', r"\\\g<0>", entry)
        return '"' + "".join(c if printable(c) == c else f"\\u{ord(c):04x}" for c in escaped) + '"'
    if isinstance(entry, Decimal) and not entry.is_finite():
        return str(float(entry))
    return str(entry).lower() if isinstance(entry, bool) else str(entry)
