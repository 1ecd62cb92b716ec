"""A cover with no spare cube and no spare literal, found with no search."""

from gatesim.engine.boolean.bdd import TooLarge
from gatesim.minimization.cubes import Cube
from gatesim.minimization.spaces import Rows, Space


def irredundant_cover(space: Space, on: Rows, off: Rows, most_cubes: int) -> list[Cube]:
    """Cubes that cover `on` and avoid `off`, by the method of Morreale (1970) and Minato (1992).

    First cover the rows that need the leading input low, then those that need it high. Cubes that
    do not read it cover the rest.
    """
    known: dict[tuple[Rows, Rows, int], tuple[list[Cube], Rows]] = {}

    def cover(on: Rows, off: Rows, depth: int) -> tuple[list[Cube], Rows]:
        """The cubes, and all the rows that they cover."""
        if not on:
            return [], on
        if not off:
            return [Cube(0, 0)], space.every(depth)
        if (on, off, depth) not in known:
            on_low, on_high = space.split(on, depth)
            off_low, off_high = space.split(off, depth)
            lows, low_rows = cover(on_low & off_high, off_low, depth + 1)
            highs, high_rows = cover(on_high & off_low, off_high, depth + 1)
            rest = (on_low ^ (on_low & low_rows)) | (on_high ^ (on_high & high_rows))
            others, other_rows = cover(rest, off_low | off_high, depth + 1)
            bit = 1 << len(space.variables) - 1 - depth
            cubes = [Cube(care | bit, value) for care, value in lows]
            cubes += [Cube(care | bit, value | bit) for care, value in highs] + others
            if len(cubes) > most_cubes:
                raise TooLarge
            rows = space.join(low_rows | other_rows, high_rows | other_rows, depth)
            known[on, off, depth] = cubes, rows
        return known[on, off, depth]

    space.start_job()
    return cover(on, off, 0)[0]
