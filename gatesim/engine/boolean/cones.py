"""Import these from program.py."""

from gatesim.engine.boolean.program import Cone, cone_of, cut_out

__all__ = ["Cone", "cone_of", "cut_out"]
