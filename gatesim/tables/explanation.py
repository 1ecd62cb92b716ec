"""The arithmetic of one row as LaTeX, which needs no package."""

import re

from gatesim.engine.explain import Explanation, Step, short
from gatesim.model.numbers import Value
from gatesim.tables import latex

_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")


def explanation_latex(explanation: Explanation) -> str:
    """A paragraph for the inputs, one for each neuron, and one for the results."""
    paragraphs = [
        _sentence(explanation.given()),
        *map(_step, explanation.steps.values()),
        _sentence(", ".join(explanation.result_lines())),
    ]
    return "\n".join(f"\\medskip\\noindent\n{text}\n" for text in paragraphs if text)


def _step(step: Step) -> str:
    rows = [
        [latex.text(source), _number(weight), rf"$\times$ {_number(value)}", "=", _number(product)]
        for source, weight, value, product in step.products
    ]
    rows += [[name, "", "", "", _number(value)] for name, value in step.totals()]
    heading = rf"\textbf{{{latex.text(step.neuron.name)}}} ({step.neuron.activation})"
    return "\n".join(
        [
            rf"\begin{{minipage}}{{\linewidth}}{heading}\par\smallskip",
            r"\begin{tabular}{l r@{\ }l c r}",
            *(" & ".join(cells) + r" \\" for cells in rows),
            r"\end{tabular}\par\smallskip",
            _sentence(step.reason()),
            r"\end{minipage}",
        ]
    )


def _number(value: Value) -> str:
    return latex.number(short(value))


def _sentence(text: str) -> str:
    return latex.text(_MINUS.sub("−", text))
