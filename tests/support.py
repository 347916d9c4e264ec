from contextlib import suppress
from importlib import import_module

import numpy as np
import pytest

from iml_tutor.course.recipes import LESSON_METHODS
from iml_tutor.data.table import Column, Table
from iml_tutor.methods.registry import METHODS
from iml_tutor.models.model import Model
from iml_tutor.render.cells import Room, laid_out, plain_text

FIVE_DAYS = ("2011-02-07", "2011-06-07", "2012-02-09", "2012-05-19", "2012-09-24")
THREE_FEATURES = ("year", "temp", "humidity")


class FunctionModel(Model):
    """A function of the columns, in their order."""

    def __init__(self, function):
        self.function = function

    def predict(self, rows):
        return self.function(*rows.T) + 0 * rows[:, 0]


def table_of(rows, target=None, names="abcdefghijklmnopqrstuvwxyz"):
    rows = np.array(rows, dtype=float)
    return Table(
        tuple(Column(name) for name in names[: rows.shape[1]]),
        rows,
        tuple(str(number + 1) for number in range(len(rows))),
        None if target is None else np.array(target, dtype=float),
    )


def explain(method, study, **options):
    return METHODS[method].explain(study, **options)


def cases_of(method):
    """The cases.py in a method's folder of tests, which has:

    COMMAND, the arguments of a quick command whose result a library checks;
    FAULTS, by name, functions that plant a fault with `monkeypatch`, for that check to see;
    WORKINGS, by name, a study and options for each shape that the working can take.
    """
    folder = LESSON_METHODS[method].folder or f"methods.{method}"
    return import_module(f"tests.{folder}.cases")


def each_case(kind):
    """(method, name) pairs. A method without cases fails a test of its own, not the collection."""
    pairs = []
    for method in METHODS:
        with suppress(ModuleNotFoundError):
            pairs += [(method, name) for name in getattr(cases_of(method), kind, ())]
    return pairs


def every_step(steps):
    """These steps and all that they are made from, each id once."""
    seen, waiting = set(), list(steps)
    while waiting:
        step = waiting.pop()
        if step.id not in seen:
            seen.add(step.id)
            waiting += step.inputs
            yield step


def assert_sound(calculation):
    """Each step is its rule applied to its inputs, and its id finds it again."""
    steps = list(every_step(calculation.steps("all")))
    assert steps
    for step in steps:
        assert bool(step.rule) == bool(step.inputs), step.id
        if step.rule:
            made = step.rule([each.value for each in step.inputs])
            assert made == pytest.approx(step.value, rel=1e-11, abs=1e-9), step.id
        found = calculation[step.id]
        assert (found.id, found.value) == (step.id, step.value), step.id


def lines_of(blocks, width=80, height=20):
    return [line for _, lines in laid_out(blocks, Room(width, height)) for line in lines]


def text_of(blocks, width=80, height=20):
    return "\n".join(map(plain_text, lines_of(blocks, width, height)))
