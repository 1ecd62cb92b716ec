import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, dumps, load, loads
from gatesim.formats.files import recording_reads
from gatesim.formats.yaml.expansion import Expansion
from gatesim.formats.yaml.parameters import filled_in
from gatesim.model.building.builder import Builder


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("a$n..a$i", "a8..a3"),
        ("p$i_$n_0.s", "p3_8_0.s"),
        ("$(2*(n - i) + 1)$(i)x", "113x"),
        ("$(-n // i) $(-n % i) $(2**i**2) $($n - 1)", "-3 1 512 7"),
        ("$$n costs $$$n", "$n costs $8"),
    ],
)
def test_filling_in(text, filled):
    assert filled_in(text, {"n": 8, "i": 3}) == filled


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("$m", "no parameter or loop variable `m`"),
        ("x$nth", r"write `\$\(n\)th`"),
        ("5$", r"write `\$\$`"),
        ("$(n", "never closed"),
        ("$(n / 2)", "not an expression of whole numbers"),
        ("$(2n)", "not an expression of whole numbers"),
        ("$(True)", "not an expression of whole numbers"),
        ("$(exit(1))", "not an expression of whole numbers"),
        ("$(n % 0)", "divides by zero"),
        ("$(2 ** -1)", "not a whole number"),
        ("$(9**9**9)", "at most 400 digits"),
        ("$(" + "-" * 5000 + "1)", "at most 200 characters"),
        ("c$(n - 9)", "a name cannot hold a negative number"),
    ],
    ids=lambda text: text[:16],
)
def test_bad_expressions(text, message):
    with pytest.raises(CircuitError, match=message):
        filled_in(text, {"n": 8})


ADDER = """
params: {n: 8}
inputs: [a$(n-1)..a0, b$(n-1)..b0]
outputs: [c$n, s$(n-1)..s0]
buses: {a: [a$(n-1)..a0], b: [b$(n-1)..b0], s: [c$n, s$(n-1)..s0]}
nodes:
  c0: 0
  for i in 0..n-1:
    c$(i+1): a$i + b$i + c$i >= 2
    s$i: a$i + b$i + c$i - 2*c$(i+1) >= 1
expect:
  s: a + b
"""


def test_an_adder_of_any_width():
    assert len(loads(ADDER).inputs) == 16
    circuit = loads(ADDER, params={"n": 2})
    sums = [int("".join(row), 2) for row in zip(*plain_bits(circuit), strict=True)]
    assert sums == [a + b for a in range(4) for b in range(4)]
    assert "  c2: a1 + b1 + c1 >= 2\n" in dumps(circuit)
    assert loads(dumps(circuit)) == circuit


@pytest.mark.parametrize(
    ("looped", "plain"),
    [
        (
            "nodes:\n for i in 1..2:\n  for j in i..2:\n   y$i$j: a",
            "nodes: {y11: a, y12: a, y22: a}",
        ),
        ("nodes:\n for i in 1..0: {z: a}\n y: a", "nodes: {y: a}"),
        ("nodes:\n for i in 0..0: {p$i: a}\n for i in 0..0: {q$i: a}", "nodes: {p0: a, q0: a}"),
        ("nodes:\n - for i in 0..1: [y$i: a]\n - z: a", "nodes: {y0: a, y1: a, z: a}"),
        ("outputs: [a, for i in 0..1: x$(1-i)]", "outputs: [a, x1, x0]"),
        ("outputs:\n for i in 0..1: [x$i, y$i: a]", "outputs: [x0, y0: a, x1, y1: a]"),
        (
            "nodes: {y: {weights: {a: 1, for i in 0..1: {x$i: -$(2**i)}}}}",
            "nodes: {y: {weights: {a: 1, x0: -1, x1: -2}}}",
        ),
        (
            "nodes: {h: {units: 2, inputs: x0..x1, weights: [for i in 1..2: [[$i, 0]]]}}",
            "nodes: {h: {units: 2, inputs: x0..x1, weights: [[1, 0], [2, 0]]}}",
        ),
        (
            "outputs: x0..x1\nexpect:\n for i in 0..1: {x$i: x$i}",
            "outputs: x0..x1\nexpect: {x0: x0, x1: x1}",
        ),
        ("nodes:\n $i: a\n for i in 0..0: {$$$i: a}", "nodes: {$i: a, $0: a}"),
        ("params: {n: 1, m: $(n + 1)}\nnodes: {label: x$n, y$m: a}", "nodes: {label: x1, y2: a}"),
        (
            "params: {n: 1}\nnodes: {y: {weights: {a: $n}, label: $w_$(n)$ $n $$}}",
            "nodes: {y: {weights: {a: 1}, label: $w_1$ $n $$}}",
        ),
        (
            "params: {n: 1}\nnodes: {g: {use: c}}\ncircuits: {c: {nodes: {y$n: $n}}}",
            "nodes: {g: {use: c}}\ncircuits: {c: {nodes: {y1: 1}}}",
        ),
    ],
)
def test_a_loop_is_its_turns_written_out(looped, plain):
    inputs = "inputs: [a, x0, x1]\n"
    assert loads(inputs + looped) == loads(inputs + plain)


def test_names_with_dollars_and_for_need_no_escape_elsewhere():
    names = ["$n", "$$", "$(1)", "for", "for i in 0", "for i in 1", "for i in 2", "`for i in 0..1`"]
    circuit = loads(f"inputs: {names}\nnodes: {{for x: {{inputs: {names}, weights: 1}}}}")
    assert circuit.inputs == (*names[:-1], "for i in 0..1")
    shown = "inputs: {for i in 0..for i in 2: real}\noutputs: [for i in 1]"
    assert len(loads(shown).inputs) == 3
    assert loads(dumps(circuit)) == circuit


def test_each_use_sets_its_own_parameters():
    circuit = loads(
        "inputs: [x0..x2]\nnodes:\n  for k in 2..3:\n"
        "    p$k: {use: parity, params: {n: $k}, inputs: x0..x$(k-1)}\n"
        "  again: {use: parity, params: {n: 2}, inputs: x1..x2}"
    )
    assert plain_bits(circuit) == ["00111100", "01101001", "01100110"]
    assert circuit.parts["again"].circuit is circuit.parts["p2"].circuit
    assert loads(dumps(circuit)) == circuit


def test_a_circuit_may_use_a_smaller_one_of_itself(tmp_path):
    (tmp_path / "chain.yaml").write_text(
        "params: {n: 3}\ninputs: [a]\noutputs: {y: g$n}\nnodes:\n"
        "  g0: not a\n"
        "  for k in n..2*n-1:\n    for j in k..n:\n"
        "      g$n: {use: chain, params: {n: $(n-1)}, inputs: [g0]}\n"
    )
    assert plain_bits(load(tmp_path / "chain.yaml")) == ["01"]
    assert plain_bits(load(tmp_path / "chain.yaml", params={"n": 2})) == ["10"]


@pytest.mark.parametrize("turns", [5, 100_000])
def test_a_mistake_in_a_loop_is_told_once_with_its_values(turns):
    with pytest.raises(CircuitError) as caught:
        loads(
            "params: {n: 1}\ninputs: [a0, a1]\nnodes:\n  for i in 0..n:\n    y$i: a$i\n",
            params={"n": turns},
        )
    assert str(caught.value).splitlines()[:3] == [
        "<text>:5: there is no signal `a2`",
        "        y$i: a$i",
        f"  where n = {turns}, i = 2",
    ]
    assert len(caught.value.problems) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nodes:\n for i in range(3):\n  y$i: 1", "2:2: this is not how a loop is written"),
        ("nodes:\n for i in 0..3:\n y$i: 1", "2:2: this loop is empty"),
        ("nodes:\n for i in 0..n:\n  y$i: 1", "2:2: there is no parameter or loop variable `n`"),
        ("nodes:\n for i in 0..1:\n  y: 1", "3:3: `y` is defined twice"),
        ("nodes:\n for i in 0..1:\n  for i in 0..1: {y: 1}", "`i` is already a parameter"),
        ("nodes:\n for i in 0..1: y$i", "expected a mapping, but found `y0`"),
        ("nodes:\n for i in 0..1:\n  y$i: 1 > i", r"write `\$i`"),
        ("for i in 0..1: {y$i: 1}\nnodes: {z: 1}", "A loop goes inside a section"),
        ("params: {n: 0.5}\nnodes: {y: 1}", "1:13: expected a whole number"),
        ("params: {n n: 1}\nnodes: {y: 1}", "`n n` cannot name a whole number"),
        ("params: [n]\nnodes: {y: 1}", "Write it as `n: 8`"),
        ("nodes: {y: {use: adder, params: {m: 1}}}", "1:33: `adder` has no parameter `m`"),
        ("nodes: {y: {use: xor, params: {n: 1}}}", "It has no `params`"),
        ("nodes: {y: {weights: {}, params: {n: 1}}}", "`params` is for a sub-circuit"),
        ("nodes: {y: {use: adder, params: {n: 0}}}", "(?s)negative number.*where n = 0.*used here"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(CircuitError, match=message):
        loads(text)


@pytest.mark.parametrize(
    ("params", "message"),
    [({"m": 1}, "no parameter `m`"), ({"n": 1.5}, "whole number"), ({"n": "x"}, "whole number")],
)
def test_bad_parameters_from_python(params, message):
    with pytest.raises(CircuitError, match=message):
        load("adder", params=params)


def loops(*heads, body="y: 1"):
    lines = [f"{' ' * depth}for {head}:" for depth, head in enumerate(heads, 1)]
    return "\n".join(["nodes:", *lines, " " * (len(heads) + 1) + body])


BOMBS = {
    "long": (loops("i in 0..10**30"), "2,000,000 turns"),
    "nested": (loops("i in 0..999", "j in 0..999", "k in 0..999"), "2,000,000 turns"),
    "triangle": (loops("i in 0..99999", "j in 0..i"), "2,000,000 turns"),
    "idle": (loops("i in 0..99999", "j in 0..99999", "k in 1..0"), "turns that make nothing"),
    "idle alike": (loops("i in 0..1999990", "j in 1..0"), "50,000 turns that make nothing"),
    "idle each": (loops("i in 0..1999990", "j in i+1..i"), "50,000 turns that make nothing"),
    "same node": (loops("i in 0..999999", body="y$(i % 7): a"), "`y0` is defined twice"),
    "same input": ("inputs: {for i in 0..999999: [a]}\nnodes: {y: a}", "a name of its own"),
    "minterms": ("inputs: x0..x999999\nnodes:\n  y: m(0,1,2,3,4,5,6,7,8,9,10)", "10,000,000 edges"),
    "inverters": ("inputs: x0..x1100000\nnodes:\n  y: m(1)", "2,000,000 nodes"),
    "wide bus": ("nodes: {y: {use: comparator, params: {n: 900000}}}", "10,000 bits"),
    "values": (loops("i in 0..99999", body=f"y$i: {{weights: {[1] * 200}}}"), "10,000,000 words"),
    "formulas": (loops("i in 0..99999", body="y$i: a" + " or a" * 100), "10,000,000 words"),
    "ranges": (loops("i in 0..999999", body="y$i: or(x0..x99999)"), "10,000,000 words"),
    "growing": ("inputs: x0..x9999\n" + loops("i in 0..9999", body="y$i: or(x0..x$i)"), "edges"),
    "equalities": ("nodes: {y: {use: multiplexer, params: {n: 18}}}", "10,000,000 edges"),
    "layers": (loops("i in 0..899999", body="y$i: {units: 3, inputs: a}"), "2,000,000 nodes"),
    "uses": (loops("i in 0..999999", body="y$i: {use: adder32}"), "2,000,000 nodes"),
    "ports": ("inputs: x0..x1500000\n" + loops("i in 0..600000"), "2,000,000 nodes"),
    "endless": (
        "nodes: {y: {use: c}}\ncircuits:\n"
        "  c: {params: {n: 0}, nodes: {y: {use: c, params: {n: $(n+1)}}}}",
        "at most 100 levels",
    ),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_loop_past_a_limit_is_refused_before_it_is_unrolled(name, monkeypatch):
    text, message = BOMBS[name]
    made, scalar = [], Expansion._scalar
    monkeypatch.setattr(Expansion, "_scalar", lambda *given: made.append(1) or scalar(*given))
    monkeypatch.setattr(Builder, "add_formula", lambda *_: pytest.fail("it began to build"))
    with pytest.raises(CircuitError, match=message):
        loads(text)
    assert len(made) < 50_000


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("y$i: a and nosuch", "there is no signal `nosuch`"),
        ("y$i: y$(i-1) and (a", "expected a closing bracket"),
        ("c$i: not c$(i-1)", "(?s)no signal `c0`.*i = 1"),
        ("c$i: not c$(i+1)", "(?s)no signal `c900001`.*i = 900000"),
        ("y$i: {weights: {a: one}}", "`one` is not a number"),
        ("y$i: {use: and, inputs: [a]}", "has 2 inputs, and this gives 1"),
        ("y$i: a and z$(i // 900000)", "(?s)no signal `z1`.*i = 900000"),
    ],
)
def test_a_mistake_in_a_long_loop_is_told_before_it_is_unrolled(body, message, monkeypatch):
    made, scalar = [], Expansion._scalar
    monkeypatch.setattr(Expansion, "_scalar", lambda *given: made.append(1) or scalar(*given))
    with pytest.raises(CircuitError, match=message):
        loads("inputs: [a, y0, z0]\n" + loops("i in 1..900000", body=body))
    assert len(made) < 100


READS_MIDDLE_TURNS = """
inputs: [a]
buses: {all: [p20..p0]}
nodes:
  for i in 0..20:
    p$i: not a
    q$i: p$(20 - i)p10 + a'
    h$i: {units: 2, inputs: [p15], weights: 1, bias: -0.5}
    g$i: {inputs: [h$(20 - i)], weights: [1, 2]}
    f$i: {use: half_adder, inputs: [p12, a]}
    r$i: f$i.sum h$i.0
  any: or(p0..p20)
  big: all > 3
"""


@pytest.mark.parametrize("name", ["adder", "multiplexer", "multiplier", None])
def test_a_rehearsal_refuses_no_sound_file(name, monkeypatch):
    def loaded():
        return load(name, params={"n": 5}) if name else loads(READS_MIDDLE_TURNS)

    whole, rehearsed, check = loaded(), [], Builder.check_nodes
    monkeypatch.setattr("gatesim.formats.yaml.library._is_worth_rehearsing", bool)
    monkeypatch.setattr(Builder, "check_nodes", lambda builder: rehearsed.append(check(builder)))
    assert loaded() == whole
    assert rehearsed


def test_a_rehearsal_counts_each_weight_of_a_layer_once(monkeypatch):
    monkeypatch.setattr("gatesim.formats.yaml.library._is_worth_rehearsing", bool)
    monkeypatch.setattr("gatesim.model.limits.EDGES", 500)
    layer = f"{{units: 10, inputs: [x$i], weights: {[[1]] * 10}}}"
    text = f"inputs: x0..x11\nnodes:\n  for i in 0..11:\n    h$i: {layer}"
    assert loads(text).graph.number_of_edges() == 120


def test_a_wide_bus_may_still_stand_for_its_members():
    text = "inputs: x0..x10000\nbuses: {x: x0..x10000}\nnodes: {y: sum(x) > 1}"
    assert set(loads(text).neuron("y").weights.values()) == {1}


def test_a_loop_without_turns_makes_an_empty_list():
    text = "inputs: a\nnodes: {y: {inputs: {for i in 1..0: [x$i]}, weights: 1, bias: 1}}"
    assert loads(text).neuron("y").weights == {}


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("params: {n: 2}\nnodes:\n  for i in range(n):\n    y$i: 0", "Write `for i in 0..n-1:`"),
        ("params: {n: 2}\noutputs:\n  for i in 0 to n: [x$i]", "Write `for i in 0..n-1:`"),
        ("params: {n: 2}\ninputs: [x0..xn]\nnodes: {y: x0}", "For the value of `n`, write `$n`"),
        ("params: {n: 2, m: n+1}\nnodes: {y: 0}", "For the value of `n`, write `$n`"),
        ("inputs: [x0..x$n]\nnodes: {y: x0}", "`$` needs `params`"),
        ("inputs: a\noutputs: {s: a}\nnodes: {y: not s}", "Nodes read that signal as `a`"),
    ],
)
def test_a_likely_slip_gets_its_own_fix(text, fix):
    with pytest.raises(CircuitError) as error:
        loads(text)
    assert fix in error.value.problems[0].fix


def test_a_file_that_is_looked_for_counts_as_read(tmp_path):
    (tmp_path / "top.yaml").write_text("nodes: {y: {use: missing}}")
    with recording_reads() as paths, pytest.raises(CircuitError):
        load(tmp_path / "top.yaml")
    assert str(tmp_path / "missing.yaml") in paths
