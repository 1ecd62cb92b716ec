import random
from itertools import combinations, product

import pytest
from random_circuits import plain_bits

from gatesim.formats.netlists.readers.covers import cover_circuit, dont_care_circuit, first_conflict
from gatesim.model.errors import Place, Source

AT = Place(Source("table"))
INPUTS = ["a", "b", "cube.1", "d"]


def random_cubes(rng, most=5):
    marks = rng.choice(["01", "01-", "01---"])
    return ["".join(rng.choices(marks, k=len(INPUTS))) for _ in range(rng.randint(0, most))]


def rows_of(cubes):
    return {row for cube in cubes for row in product(*(m.replace("-", "01") for m in cube))}


def bits_of(rows):
    return "".join(str(int(row in rows)) for row in product("01", repeat=len(INPUTS)))


@pytest.mark.parametrize("seed", range(40))
def test_covers_are_high_on_the_rows_of_their_cubes(seed):
    rng = random.Random(seed)
    pool = random_cubes(rng) or ["----"]
    covers = {name: rng.choices(pool, k=rng.randint(0, 3)) for name in "wxyz"}
    invert = seed % 2
    flip = rows_of(["----"] * invert)
    circuit = cover_circuit("t", INPUTS, covers, AT, invert=bool(invert))
    assert plain_bits(circuit) == [bits_of(rows_of(cubes) ^ flip) for cubes in covers.values()]


@pytest.mark.parametrize("seed", range(20))
def test_dont_cares_are_the_free_rows_and_the_unstated_ones(seed):
    rng = random.Random(seed)
    free, stated = ({name: random_cubes(rng, most) for name in "yz"} for most in (1, 6))
    expected = [rows_of(free[name]) | rows_of(["----"]) - rows_of(stated[name]) for name in "yz"]
    circuit = dont_care_circuit("t", INPUTS, free, stated, AT)
    assert plain_bits(circuit) == list(map(bits_of, expected))


def test_a_full_table_has_no_dont_cares():
    assert dont_care_circuit("t", ["a"], {"y": []}, {"y": ["0", "1"]}, AT) is None


def test_a_cube_or_an_or_of_literals_is_one_neuron_and_cubes_are_shared():
    covers = {"x": ["10-1"], "y": ["1---", "-0--"], "z": ["10-1", "11--"], "w": ["11--", "--1-"]}
    circuit = cover_circuit("t", INPUTS, covers, AT)
    assert circuit.neuron_names == ("x", "y", "cube.2", "z", "w")
    assert circuit.neuron("x").weights == {"a": 1, "b": -1, "d": 1}


def test_conflicts_are_those_of_comparing_every_pair():
    rng = random.Random(0)
    for _ in range(500):
        cubes = random_cubes(rng, 6)
        values = ["".join(rng.choices("01-~", k=3)) for _ in cubes]
        conflicts = {
            (first, second, output)
            for first, second in combinations(range(len(cubes)), 2)
            for output in range(3)
            if {values[first][output], values[second][output]} == {"0", "1"}
            and rows_of([cubes[first]]) & rows_of([cubes[second]])
        }
        assert first_conflict(cubes, values) in (conflicts or {None})
