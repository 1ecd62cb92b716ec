"""A user's text as LaTeX that pdfLaTeX sets with no package, and in which nothing is a command."""

import re
import unicodedata
from itertools import groupby

from gatesim.model.errors import CircuitError


def _commands(table: str) -> dict[str, str]:
    """Words such as `∧wedge`: a character, and the name of its command."""
    return {word[0]: f"\\{word[1:]}" for word in table.split()}


SYMBOLS = {
    **_commands("""
        αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa
        λlambda μmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi
        ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
        ¬neg ∧wedge ∨vee ⊕oplus ⊙odot ⊗otimes ⊖ominus ⊤top ⊥bot ⊢vdash ⊣dashv ⊨models ∀forall
        ∃exists →rightarrow ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow
        ⟶longrightarrow ⟹Longrightarrow ⟺Longleftrightarrow ↑uparrow ↓downarrow ↦mapsto
        ≤leq ≥geq ⩽leq ⩾geq ≠neq ≡equiv ≈approx ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ∣mid ∥parallel
        ∈in ∉notin ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∩cap ∪cup ∖setminus ∅emptyset
        ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∗ast ∘circ ∙bullet ⋆star √surd ∞infty ∂partial ∇nabla ∆Delta
        ∑Sigma ∏Pi ∫smallint ⋀wedge ⋁vee ⋯cdots ⋮vdots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil
        ℓell ℏhbar ℵaleph
    """),
    # These Greek letters look like Latin ones, and so have no commands.
    **{c: f"\\mathrm{{{like}}}" for c, like in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)},
    "ο": "o",
    "−": "-",
    "′": "{}'",
    "°": r"{}^\circ",
    "⊼": r"\overline{\wedge}",
    "⊽": r"\overline{\vee}",
    "⊻": r"\underline{\vee}",
}
"""The characters that are set as mathematics, each with its command there."""

_LETTERS = _commands("""
    ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi §S ¶P †dag ‡ddag £pounds €texteuro ©copyright •textbullet
    ¡textexclamdown ¿textquestiondown –textendash —textemdash ‘textquoteleft ’textquoteright
    “textquotedblleft ”textquotedblright ⁄textfractionsolidus
    \\textbackslash ^textasciicircum ~textasciitilde <textless >textgreater |textbar
""")
# LaTeX's default font lacks these, so they are borrowed from its T1 font.
_BORROWED = _commands("ðdh ÐDH þth ÞTH đdj ĐDJ ŋng ŊNG «guillemotleft »guillemotright")
_TEXT = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*`-"},  # Alone, these join what is beside them.
    **{letter: f"{command}{{}}" for letter, command in _LETTERS.items()},
    **{letter: f"\\UseTextSymbol{{T1}}{{{command}}}" for letter, command in _BORROWED.items()},
    '"': r"\texttt{\char34}",
}

_ABOVE = _commands("""
    \u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308" \u030ar \u030bH \u030cv
""")
_BELOW = {
    **_commands("\u0323d \u0326textcommabelow \u0327c \u0331b"),
    "\u0328": r"\UseTextAccent{T1}{\k}",
}
_MATH_ACCENTS = _commands("""
    \u0300grave \u0301acute \u0302hat \u0303tilde \u0304bar \u0305overline \u0307dot \u0308ddot
    \u0338not \u20d7vec
""")
_SCRIPTS = {"<sub>": "_", "<super>": "^"}
_SAME_AS_PLAIN = ("<compat>", "<noBreak>", "<wide>", "<fraction>")
"""Unicode's tags for a character that only restates others, as `…` does three dots."""


def text(words: str) -> str:
    """The words for LaTeX's text mode. A character that cannot be set is refused by name."""
    pieces = []
    try:
        for script, letters in groupby(_letters(words), lambda letter: _SCRIPTS.get(_tag(letter))):
            if script:
                run = unicodedata.normalize("NFKC", "".join(letters))
                pieces.append(f"${script}{{{''.join(map(_in_math, _letters(run)))}}}$")
            else:
                pieces += map(_in_text, letters)
    except KeyError as error:
        character = error.args[0]
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        raise CircuitError(
            f"pdfLaTeX cannot set `{character}` ({name}), in `{words}`",
            fix="Use Latin or Greek letters there, or choose another format.",
        ) from None
    return re.sub("'(?=')", "'{}", "".join(pieces))  # Two would join into a quotation mark.


def number(spelled: str) -> str:
    """A number that is already text, with a true minus sign and a power of ten."""
    digits, _, exponent = spelled.partition("e")
    if exponent:
        return f"${digits} \\times 10^{{{int(exponent)}}}$"
    return f"${spelled}$" if spelled.startswith("-") else spelled


def _letters(words: str) -> list[str]:
    """Each character, together with the accents that follow it."""
    letters: list[str] = []
    for character in unicodedata.normalize("NFC", re.sub(r"\s", " ", words)):
        if letters and unicodedata.combining(character):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _tag(letter: str) -> str:
    return unicodedata.decomposition(letter[0]).partition(" ")[0]


def _in_text(letter: str) -> str:
    """Raises KeyError for a character that has no spelling."""
    if letter in _TEXT or (letter.isascii() and letter.isprintable()):
        return _TEXT.get(letter, letter)
    if letter in SYMBOLS:
        return f"${SYMBOLS[letter]}$"
    if _tag(letter) in _SAME_AS_PLAIN:
        return "".join(map(_in_text, _letters(unicodedata.normalize("NFKC", letter))))
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base in SYMBOLS or any(a in _MATH_ACCENTS and a not in _ABOVE for a in accents):
        return f"${_in_math(letter)}$"
    if not accents:
        raise KeyError(letter)
    dotless = base in "ij" and not _ABOVE.keys().isdisjoint(accents)
    spelled = f"\\{base}" if dotless else _in_text(base)
    for accent in accents:
        spelled = f"{_ABOVE.get(accent) or _BELOW[accent]}{{{spelled}}}"
    return spelled


def _in_math(letter: str) -> str:
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base in SYMBOLS:
        spelled = f"{{{SYMBOLS[base]}}}"
    elif base.isascii() and (base.isalnum() or base in "+=()"):
        spelled = base
    else:
        spelled = f"\\mbox{{{_in_text(base)}}}"
    for accent in accents:
        spelled = f"{_MATH_ACCENTS[accent]}{{{spelled}}}"
    return spelled
