import inspect
import pickle

import numpy as np
import pytest

import gatesim
from gatesim.arguments import naming_wrong_arguments


@pytest.mark.parametrize(
    ("function", "named", "message"),
    [
        ("truth_table", {"fixed": [1]}, "`fixed` of `truth_table` takes a dict or None, not [1]"),
        ("truth_table", {"rows": 5}, "`rows` of `truth_table` takes a slice or a range or None"),
        ("draw", {"cone": 5}, "`cone` of `draw` takes text or a list of text, not 5"),
        ("check", {"prove": [5]}, "`prove` of `check` takes text or a list of text, not [5]"),
        ("draw", {"hide": b"bias"}, "`hide` of `draw` takes text or a list of text"),
        ("truth_table", {"fixed": np.ones(2)}, "`fixed` of `truth_table` takes a dict or None"),
        ("truth_table", {"progress": True}, "`progress` of `truth_table` takes a function"),
        ("check", {"timeout": "1"}, "`timeout` of `check` takes a number or None, not '1'"),
        ("analyze", {"progress": True}, "`progress` of `analyze` takes a function, not True"),
    ],
)
def test_the_argument_at_fault_is_named(function, named, message):
    with pytest.raises(gatesim.CircuitError) as caught:
        getattr(gatesim, function)("xor", **named)
    assert str(caught.value).startswith(message)
    assert isinstance(caught.value, TypeError)


def test_a_bug_is_not_blamed_on_the_caller():
    def faulty(count: int):
        return count.missing

    with pytest.raises(AttributeError):
        naming_wrong_arguments(faulty)(1)
    with pytest.raises(TypeError, match="unexpected keyword argument"):
        gatesim.load("xor", colour=1)


def test_a_public_function_keeps_its_signature_and_pickles():
    assert "params" in inspect.signature(gatesim.load).parameters
    assert pickle.loads(pickle.dumps(gatesim.load)) is gatesim.load
