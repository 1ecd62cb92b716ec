"""The sizes past which gatesim refuses, rather than run out of time or memory."""

from gatesim.model.errors import CircuitError, Place

FILE_BYTES = 256 * 2**20
NODES = 2_000_000
EDGES = 10_000_000
NESTING = 100
TURNS = 2_000_000
IDLE_TURNS = 50_000
VARIANTS = 10_000
DIGITS = 400
EXPONENT = 400
COMPUTED_BITS = 10_000
TEXT_ROWS = 2**26
BITS_ROWS = 2**32
COUNT_ROWS = 2**40
DRAWN_EDGES = 2_000


def check_size(nodes: int, edges: int = 0, at: Place | None = None) -> None:
    """Refuse a circuit that would be too large. Call this before building it."""
    for count, limit, what in ((nodes, NODES, "nodes"), (edges, EDGES, "edges")):
        if count > limit:
            raise CircuitError(
                f"the circuit would have more than {limit:,} {what}, which is the limit",
                at,
                "Split it into smaller circuits.",
            )


def weight_too_large(at: Place | None) -> CircuitError:
    message = f"a weight would have more than {COMPUTED_BITS:,} bits, which is the limit"
    return CircuitError(message, at, "Use smaller numbers or narrower buses.")


def check_names(count: int, length: int, at: Place | None = None) -> None:
    """Refuse to make so many names from one so long."""
    if count * length > FILE_BYTES:
        message = (
            f"expanding this would make over {FILE_BYTES >> 20} MB of names, which is the limit"
        )
        raise CircuitError(message, at, "Use a shorter name.")
