import math
import random

import pytest
from functions import rows_of

from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.synthesis.arithmetic.digits import _networks
from gatesim.synthesis.arithmetic.sums import Word


@pytest.mark.parametrize("seed", range(40))
def test_every_construction_gives_the_digits(seed):
    """A wide result's proof takes these on trust, so try them on sums of every shape."""
    rng = random.Random(seed)
    digits, terms = rng.randint(1, 7), [(), *((i,) for i in range(6))]
    terms += [(0, 1), (2, 5), (1, 4)] * (seed % 2)
    weights = {t: rng.randint(-(2**digits), 2**digits) >> rng.randint(0, 4) for t in terms}
    sums = [sum(w * math.prod(row[i] for i in t) for t, w in weights.items()) for row in rows_of(6)]
    wanted = [sum((total >> k & 1) << r for r, total in enumerate(sums)) for k in range(digits)]
    networks = [*_networks(Word(range(digits), weights), 6, depth=9)]
    assert len(networks) >= digits
    assert all(truth_integers(network.program()) == wanted for network in networks)
