import unicodedata

import pytest

import gatesim
from gatesim.tables import latex


def test_a_table_with_logic_symbols_and_accents_compiles(typeset):
    names = ["a∧b", "a⊕b", "x′", "s≥2", "−x", "wᵢ₁", "ϵ", "ą", "été", "x̄", "\\end{tabular}", "[1]"]
    circuit = gatesim.from_formula(" and ".join(f"`{name}`" for name in names))
    page = typeset(gatesim.truth_table(circuit, rows=slice(2)).text("latex"))
    for shown in ("∧", "⊕", "≥", "−", "end{tabular}", "[1]"):
        assert shown in page
    assert "été" in unicodedata.normalize("NFC", page)


def test_every_character_that_is_not_refused_compiles(typeset):
    def spelled(words):
        try:
            return latex.text(words)
        except gatesim.CircuitError:
            return ""

    every = [chr(code) for code in range(0x10000) if not 0xD800 <= code < 0xE000]
    marks = [mark for mark in every if unicodedata.combining(mark)]
    words = [*every, *(base + mark for base in "xiθ%₁\\" for mark in marks)]
    lines = [line for word in words if (line := spelled(f"{word}a{word}{word}"))]
    assert len(lines) > 1200
    typeset("\n\n".join(lines))


@pytest.mark.parametrize(
    ("words", "spelled"),
    [
        ("x₁₂", "x$_{12}$"),
        ("2⁻ⁿ", "2$^{{-}n}$"),
        ("e\u0301í", r"\'{e}\'{\i}"),
        ("A''", "A'{}'"),
        ("a\nb", "a b"),
    ],
)
def test_spelling(words, spelled):
    assert latex.text(words) == spelled


def test_a_character_that_cannot_be_set_is_refused_by_name():
    table = gatesim.truth_table(gatesim.from_formula("`aж`"))
    with pytest.raises(gatesim.CircuitError, match=r"CYRILLIC SMALL LETTER ZHE.*in `aж`"):
        table.text("latex")
