import pytest
from functions import agrees, from_bits
from random_circuits import plain_bits

import gatesim


def digit_columns(numbers, digits):
    return ["".join(str(n >> place & 1) for n in numbers) for place in range(digits)]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("numbers", "digits", "ands"),
    [
        ([a // 3 for a in range(128)], 6, 0),
        ([(a + b) // 4 for a in range(16) for b in range(16)], 3, 0),
        ([a * b // 16 for a in range(16) for b in range(16)], 4, 16),
    ],
)
def test_a_quotient_from_its_table_takes_a_neuron_a_digit(numbers, digits, ands, step):
    columns = digit_columns(numbers, digits)[::step]
    result = gatesim.synthesize(from_bits(*columns))
    assert result.neurons <= digits + ands
    assert [*plain_bits(result.circuit)] == columns


def test_rows_that_are_free_need_not_fit():
    columns = [bits[:100] + "-" * 28 for bits in digit_columns([a // 10 for a in range(128)], 4)]
    result = gatesim.synthesize(from_bits(*columns))
    assert result.neurons == 4 and all(map(agrees, plain_bits(result.circuit), columns))
