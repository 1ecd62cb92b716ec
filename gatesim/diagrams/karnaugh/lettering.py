"""The names, terms and formula of a Karnaugh map, as its figure prints them."""

import re

from gatesim.diagrams.render.lettering import printable, subscripted, text_width
from gatesim.diagrams.render.mathematics import Math, ScriptedText, TextRun
from gatesim.minimization.karnaugh import Axis, Map
from gatesim.minimization.notation import Latex


class Lettering:
    """For a map in words or algebra."""

    page_width = 640
    """Several maps stand side by side as far as this, in points."""

    def printed(self, text: str) -> str:
        """With subscripts and true primes: `x0'x1` as x₀′x₁."""
        lettered = re.sub(r"[^\W\d_]\d+", lambda name: subscripted(name[0]), text)
        return printable(lettered).replace("'", "′")

    def name(self, name: str) -> str:
        return name

    def title(self, axis: Axis) -> str:
        return self.printed(axis.title)

    def formula_lines(self, kmap: Map, size: float, width: float) -> list[str]:
        """A line breaks only before a term, or before the bracket that opens one."""
        terms = sorted((group.term for group in kmap.groups), key=len, reverse=True)
        atoms = re.findall("|".join([*map(re.escape, terms), "."]), kmap.formula)
        pieces = [f"{self.name(kmap.output)} = "]
        for before, atom in zip(["", *atoms], atoms, strict=False):
            if before and (atom == "(" or (before == " " and atom in terms)):
                pieces.append("")
            pieces[-1] += atom
        lines = pieces[:1]
        for piece in pieces[1:]:
            if text_width(self.printed(lines[-1] + piece), size) > width:
                lines.append("")
            lines[-1] += piece
        return [self.printed(line.rstrip()) for line in lines]


class LatexLettering(Lettering):
    """For a map in LaTeX's notation, which only TikZ can set."""

    page_width = 345  # The line of an article.

    def printed(self, text: str) -> str:
        math = Math(f"${text}{{}}$")  # The braces keep the space before a line's last +.
        math.latex = str(math)
        # What is left without the commands serves to estimate the width.
        letters = re.sub(r"\\[a-z]+|[\\_{}]", "", text.replace(r"\cdot", "·"))
        math.terms = [ScriptedText([TextRun(letters, italic=True, overlined=False)], [], [])]
        return math

    def name(self, name: str) -> str:
        return Latex((), ()).name(name)

    def title(self, axis: Axis) -> str:
        return self.printed(r"\,".join(map(self.name, axis.inputs)))
