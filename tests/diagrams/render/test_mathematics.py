import json
import random
import re
import subprocess
import warnings

import pytest
from drawings import SVG, groups, picture

import gatesim
from gatesim.diagrams.render.mathematics import Math, one_line, parsed
from gatesim.model.errors import Note


def labelled(label, name="y"):
    node = {"weights": {"a": 1}, "label": label} if label else {"weights": {"a": 1}}
    return gatesim.loads(json.dumps({"inputs": ["a"], "nodes": {name: node}}))


@pytest.mark.parametrize(
    ("label", "plain", "latex"),
    [
        ("$w_1$", "w₁", "$w_{1}$"),
        ("$h^{(2)}_{ij}$", "hᵢⱼ⁽²⁾", "$h^{(2)}_{ij}$"),
        (r"$\hat y$", "ŷ", r"$\hat{y}$"),
        (r"$θ\le-1$", "θ ≤ −1", r"$\theta\leq-1$"),
        (r"$x_\text{out}$", "x_(out)", r"$x_{\mathrm{out}}$"),
        (r"$\overline{x_1}$", "x̅₁", r"$\overline{x_{1}}$"),
    ],
)
def test_what_is_set(label, plain, latex):
    math = parsed(label)
    assert (one_line(math), math.latex.replace(" ", "")) == (plain, latex)


@pytest.mark.parametrize(
    "label",
    [
        *(r"$\input{x}$", r"$\text{\input x}$", "$^^5cinput$", "$a%$", "$a&b$", "$a#$", "$a\\$"),
        *("${a$", "$a}$", "$a_$", "$a_1_2$", "$e^{x^2}$", r"$\overline{x_1 x_2}$", "${}$"),
    ],
)
def test_anything_else_is_text_with_a_note(label):
    with pytest.warns(Note, match="is shown as plain text"):
        assert not isinstance(parsed(label), Math)


@pytest.mark.filterwarnings("error")
def test_only_a_whole_label_is_mathematics():
    for label in ("$5 or $6", "a $w_1$", "$a$ $b$", "$ $", "$" + "{" * 5000 + "$"):
        assert not isinstance(parsed(label), Math)
    assert rb"\$w\_1\$" in gatesim.draw(labelled(None, "$w_1$")).render("latex")


def test_whatever_is_accepted_compiles(typeset):
    rng = random.Random(0)
    tokens = [*"xx1__^^{{}}'°+( ", r"\alpha ", r"\hat ", r"\overline ", r"\,", r"\text{a b}", "⊼"]
    labels = {f"${''.join(rng.choices(tokens, k=rng.randint(1, 7)))}$" for _ in range(8000)}
    with warnings.catch_warnings(action="ignore"):
        accepted = [math.latex for math in map(parsed, sorted(labels)) if isinstance(math, Math)]
    assert len(accepted) > 1000
    typeset("\n\n".join(accepted))


def test_every_format_sets_it(tool):
    diagram = gatesim.draw(labelled(r"$\theta_k^2$"))
    (neuron,) = groups(picture(diagram.circuit), "neuron")
    drops = [(float(span.get("dy")), *span.itertext()) for span in neuron.find(f"{SVG}text")]
    (_, base), (down, sub), (up, sup) = drops
    assert (base, sub, sup, down > 0 > down + up) == ("θ", "k", "2", True)
    assert rb"{$\theta _{k}^{2}$}" in diagram.render("latex")
    by_dot = subprocess.check_output([tool("dot"), "-Tpdf"], input=diagram.render("dot"))
    for pdf in (diagram.render("pdf"), by_dot):
        text = subprocess.check_output([tool("pdftotext"), "-", "-"], input=pdf).decode()
        assert set(re.findall(r"[θk2$_^]", text)) == set("θk2")
