import gatesim
from gatesim.tables.explanation import explanation_latex


def test_the_command_writes_latex_that_compiles(command, typeset):
    result = command("run", "xor", "x0=1", "x1=0", "--explain", "--format", "latex")
    assert r"x0 & $-0.5$ & $\times$ 1 & = & $-0.5$ \\" in result.stdout
    page = typeset(result.stdout)
    for sentence in ("Given x0 = 1, x1 = 0", "−0.5 > −0.6, so it fires: n0 = 1"):
        assert sentence in page


def test_names_stay_text_and_every_activation_compiles(typeset):
    circuit = gatesim.loads(r"""
        inputs: {'\end{document}': real, '[a]&': bit}
        nodes:
          '%h': {weights: {'\end{document}': 1/3, '[a]&': 0}, bias: -2, activation: tanh}
          '$y$': {units: 2, inputs: ['%h'], weights: [[1], [2]], activation: softmax}
    """)
    row = gatesim.explain(circuit, {r"\end{document}": 3, "[a]&": 1})
    page = typeset(explanation_latex(row))
    assert "%h = tanh(−1) = −0.761594" in page
    assert "class = 0" in page
