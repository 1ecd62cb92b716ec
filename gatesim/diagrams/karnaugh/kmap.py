"""`gatesim.kmap`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from gatesim.data.sources import Chosen
from gatesim.data.spec import SpecLike, load_spec
from gatesim.diagrams.render.themes import THEMES
from gatesim.formats.files import FilePath, write_file
from gatesim.formats.suffixes import format_of
from gatesim.minimization.karnaugh import Map, map_text, maps_of
from gatesim.minimization.selection import select
from gatesim.model.errors import check_choice

FORMATS = ("text", "svg", "png", "pdf", "latex")
FORMS = ("sop", "pos")
NOTATIONS = ("words", "algebra")


@dataclass(frozen=True, repr=False)
class KarnaughMaps:
    """A map for each output. It prints as text, and a notebook shows it as a picture."""

    maps: Sequence[Map]
    theme: str
    latex_maps: Callable[[], Sequence[Map]] | None
    """Unless a notation was chosen, TikZ has the terms as mathematics, as `formula` writes them."""

    def render(self, format: str = "svg", *, dpi: float | None = None) -> bytes:
        """The bytes of a file of the format text, svg, png, pdf or latex. `dpi` is for PNG."""
        check_choice("map format", format, FORMATS)
        if format == "text":
            return f"{self}\n".encode()
        from gatesim.diagrams.karnaugh.lettering import LatexLettering, Lettering
        from gatesim.diagrams.karnaugh.picture import paint_maps
        from gatesim.diagrams.render.writers import picture_bytes

        maps, lettering = self.maps, Lettering()
        if format == "latex" and self.latex_maps:
            maps, lettering = self.latex_maps(), LatexLettering()
        return picture_bytes(paint_maps(maps, THEMES[self.theme], lettering), format, dpi)

    def save(self, path: FilePath, *, dpi: float | None = None) -> None:
        """Write the maps, in the format that the extension names."""
        write_file(path, self.render(format_of(path, FORMATS), dpi=dpi))

    def __repr__(self) -> str:
        return "\n\n".join(map(map_text, self.maps))

    def _repr_svg_(self) -> str:
        return self.render().decode()


def kmap(
    circuit: SpecLike,
    fixed: Mapping[str, object] | None = None,
    *,
    form: str = "sop",
    notation: str | None = None,
    cone: str | Iterable[str] = (),
    inputs: Chosen = (),
    target: Chosen = (),
    theme: str | None = None,
) -> KarnaughMaps:
    """The Karnaugh map of each output, over 2 to 6 inputs that are not `fixed`.

    The groups are the terms of the minimal formula: of the 1s if `form` is "sop", and of the 0s if
    it is "pos". `notation` is "words" or "algebra". `cone` names the outputs or hidden neurons
    wanted. `theme` is "light", "dark" or "print". `inputs` and `target` choose the columns of a
    truth table.
    """
    check_choice("form of a map", form, FORMS)
    check_choice("notation for a map", notation, NOTATIONS)
    check_choice("theme", theme, THEMES)
    selection = select(load_spec(circuit, inputs=inputs, targets=target), fixed, cone)
    maps = partial(maps_of, selection, form)
    latex_maps = None if notation else partial(maps, "latex")
    return KarnaughMaps(maps(notation or selection.notation), theme or "light", latex_maps)
