import random

import pytest
from functions import from_bits, rows_of

import gatesim

ORDER = random.Random(0).sample(range(12), 12)
A, B, C = ORDER[:4], ORDER[4:8], ORDER[8:]


def number(row, places):
    return sum(row[place] << k for k, place in enumerate(places))


@pytest.mark.parametrize(
    ("function", "neurons"),
    [
        (lambda r: any(r[a] & r[b] for a, b in zip(ORDER[::2], ORDER[1::2], strict=True)), 6),
        (lambda r: (number(r, A) > number(r, B)) ^ (sum(r[c] for c in C) > 2), 4),
        (lambda r: number(r, A) + number(r, B) == number(r, C), 2),
        (lambda r: r[(A + B)[number(r, C[:3])]] & r[C[3]], 9),
    ],
)
def test_a_list_of_rows_does_as_well_as_the_natural_circuit(function, neurons):
    """The inputs are shuffled, and `neurons` is what the function takes when built as it reads."""
    bits = "".join("01"[function(row)] for row in rows_of(12))
    for spec in (from_bits(bits), bits):
        result = gatesim.synthesize(spec)
        assert result.neurons <= neurons
        assert "".join(str(row[-1]) for row in gatesim.truth_table(result.circuit)) == bits
