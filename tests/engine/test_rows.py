import pytest

from gatesim.engine.rows import bit_matrix, packed, row_bits, row_number, unpacked


@pytest.mark.parametrize("inputs", [0, 1, 8, 63, 64, 200])
def test_every_form_of_a_row_has_the_first_input_most_significant(inputs):
    last = range(2**inputs)[-5:]
    expected = [[int(digit) for digit in f"{row + 2**inputs:b}"[1:]] for row in last]
    assert [row_bits(row, inputs) for row in last] == expected
    assert bit_matrix(last, inputs).tolist() == bit_matrix([*last], inputs).tolist() == expected
    assert [*map(row_number, expected)] == [*last]


def test_row_r_of_a_signal_is_bit_r():
    assert unpacked(0b1000000110, 10).nonzero()[0].tolist() == [1, 2, 9]
    assert packed(unpacked(0b1000000110, 10)) == 0b1000000110
