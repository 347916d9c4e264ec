"""Our numbers and a library's, side by side."""

from collections.abc import Sequence

import numpy as np

from iml_tutor.core.notation import counted, rounded
from iml_tutor.reference.check import Check
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.text import Paragraph, faint
from iml_tutor.render.cells import Block, Cell, CellOrText

EXTRA_DECIMALS = 4


def sign_of(check: Check) -> Cell:
    return {"agrees": Cell("✓ ", "good"), "skipped": Cell("– ")}.get(
        check.status, Cell("✗ ", "bad")
    )


def comparison(check: Check, most_rows: int = 24) -> list[Block]:
    name = f"{check.library} ({check.function})" if check.function else check.library
    if check.status == "skipped":
        return [Paragraph(Cell("– Skipped: ", "bold"), f"{name}. {check.skipped_because}")]

    differences, count = check.differences, len(check.ours)
    shown: Sequence[int] = range(count)
    if count > most_rows:
        is_aside = np.arange(count) >= count - len(check.own_scales)
        largest = np.lexsort([-abs(check.theirs), is_aside])[: most_rows - 1]
        shown = sorted({*largest.tolist(), check.worst})
    rows: list[list[CellOrText]] = []
    decimals = max(check.ours[index].decimals or 0 for index in shown) + EXTRA_DECIMALS
    for index in shown:
        step = check.ours[index]
        theirs = check.theirs[index]
        rows.append(
            [
                Cell(step.id, "code"),
                Cell(rounded(step.value, decimals), "number", step),
                rounded(theirs, decimals),
                faint(f"{differences[index]:.1e}" if differences[index] else "0"),
            ]
        )
    verdict = sign_of(check)
    among = f" ({len(shown)} shown, the worst among them)" if len(shown) < count else ""
    return [
        Listing.of([Head("step", left=True), "iml-tutor", check.package, "difference"], rows),
        Paragraph(
            verdict,
            Cell(f"{name} {check.status}", f"bold {verdict.style}"),
            f" on {counted(count, 'number')}{among}. "
            f"Largest difference {check.max_difference:.2g}, "
            f"tolerance {check.tolerance:.2g}. {check.note}".rstrip(),
            indent=2,
        ),
    ]
