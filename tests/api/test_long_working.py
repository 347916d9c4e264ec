import pytest

import iml_tutor
from iml_tutor.core.errors import TutorError


@pytest.mark.parametrize("ask", ["steps", "show"])
def test_python_refuses_too_much_and_a_loop_still_gets_it(ask):
    result = iml_tutor.importance(iml_tutor.bikes(), "tree", target="count", repeats=150)
    with pytest.raises(TutorError, match="fewer repeats"):
        getattr(result, ask)("all")
    assert getattr(result, ask)("summary")
    assert next(result.calculation.steps()).kind == "actual"
