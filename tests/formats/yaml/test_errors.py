import random
import re
from pathlib import Path

import pytest

from gatesim import CircuitError, dumps, loads
from gatesim.formats.bundled import bundled_path

HEAD = "inputs: [a, b]\nnodes:\n"


def node(text):
    return f"{HEAD}  y: {text}\n"


def problems(text):
    with pytest.raises(CircuitError) as caught:
        loads(text, name="c.yaml")
    return caught.value.problems


def test_the_whole_message():
    assert [str(problem) for problem in problems(node("{weights: {a: -2, a: -2}}"))] == [
        "c.yaml:3:24: `a` is given twice\n"
        "      y: {weights: {a: -2, a: -2}}\n"
        "                           ^\n"
        "  c.yaml:3:17: first given here\n"
        "      y: {weights: {a: -2, a: -2}}\n"
        "                    ^\n"
        "  Rename or remove one."
    ]


# Each text has `§` where the error must point.
@pytest.mark.parametrize(
    ("text", "message", "fix"),
    [
        (node("§!a"), "`!` starts a YAML tag", "write `not a`"),
        (node("§! a"), "`!` starts a YAML tag", "write `not a`"),
        (node("§!a & b"), "`!` starts a YAML tag", "write `not a`"),
        (node("§!!python/object:os.x {}"), "`!` starts a YAML tag", "in quotes"),
        ("inputs: [a, b]\nnodes: {n: §nand(a, b, a)}", "splits this formula at its", "in quotes"),
        (node("§`a` and b"), "a backtick at the start", "in quotes"),
        (node('§"a" and b'), "text after the closing quote", "whole formula in quotes"),
        (node("{weights: {§a:1}}"), "a colon needs a space", "Write `a: 1`."),
        ("inputs§:[a]\nnodes:\n  y: a", "a colon needs a space", "`key: value`"),
        (node("{weights: {a: 1}, bias: §0,5}"), "`0,5` is not a number", "Write `0.5`"),
        (node("\n    weights: {a: 1}\n    bias: §0,5"), "`0,5` is not a number", "Write `0.5`"),
        (node("{inputs: [a], weights: §[0,5]}"), "2 weights for 1 input", "takes a point"),
        ("inputs: [§a[0], a[1]]\nnodes: {y: 1}", "reads the `[` in a name", '"a[0]"'),
        (HEAD + "§\ty: a", "a tab as indent", "Indent with spaces."),
        (HEAD + "§\xa0\xa0y: a", "there is no key", "plain spaces"),
        ("inputs:§\xa0[a]\nnodes: {y: a}", "a no-break space", "a plain space"),
        ("inputs: [a,§\xa0b]\nnodes: {y: b}", "starts or ends with a space", "Remove it"),
        ("§```yaml\n" + node("a") + "```", "a Markdown fence", "Remove the lines"),
        ("activation:§\n" + node("a"), "expected an activation, but found nothing", "step"),
        (HEAD + "§y: a", "there is no key `y`", "belongs to `nodes`, indent it"),
        (HEAD + "  x: a\n  y §= b\n", "a colon, not `=`", "`key: value`"),
        (HEAD + "  x: a\n   y§: b", "not valid YAML", "Check the indent"),
        (HEAD + "  §- name: y\n    bias: 1", "expected a mapping", "the name as the key"),
        ("description: XOR§: two\n" + node("a"), "this second colon", "in quotes"),
        (node("{weights: {a: 1 b§: 1}}"), "expected ',' or '}'", "Put a comma"),
        (node("a§\0"), "the character U+0000", "Remove it"),
        (node("§*a"), "the anchor `&a`", "in quotes"),
        (node("{<<: §a, weights: {a: 1}}"), "merges mappings only", "*anchor"),
        (node("a") + "---\n§" + node("b"), "one YAML document", "Remove the `---`"),
        (node("{§wieghts: {a: 1}}"), "no key `wieghts`", "Did you mean `weights`?"),
        ("§input: [a]\nnodes: {y: a}", "no key `input`", "Did you mean `inputs`?"),
        (node("{§gate: AND, inputs: [a, b]}"), "no key `gate`", "`y: and(a, b)`"),
        (node("{weights: {a: 1}, bias: 1, §Bias: 2}"), "`Bias` is given twice", "remove one"),
        ("inputs: [x0, x1]\nnodes:\n  y: {weights: {§x2: 1}}", "no signal `x2`", "mean `x1`?"),
        (node("a and §c"), "no signal `c`", "Add it to the inputs"),
        (node("'a and §c'"), "no signal `c`", "Add it to the inputs"),
        (node("{weights: {a: 1, §bias: 1}}"), "no signal `bias`", "beside its `weights`"),
        (node("{weights: {a: 1}, bias: §.nan}"), "`.nan` is not a number", "finite"),
        (node("{weights: {a: 1}, bias: §.inf}"), "`.inf` is not a number", "finite"),
        (node("{weights: {a: 1}, bias: §1/0}"), "divides by zero", ""),
        (node("{weights: {a: §1e999999999}}"), "within ±400", ""),
        (node("{weights: {a: 1}, bias: 1, threshold: §1}"), "both a bias and a", "Keep one"),
        (node("{weights: {a: 1}, activation: §sigmod}"), "no activation", "mean `sigmoid`?"),
        (node("{weights: {a: 1}, fire_on_tie: §maybe}"), "expected true or false", ""),
        (HEAD + "  §y: {bias: 1}", "`y` has no weights", "Give it `weights`"),
        (HEAD + "  §y: {weights: [1, 2]}", "does not say which signals", "Add `inputs"),
        (HEAD + "  §y: {weights: {a: 1}, activation: softmax}", "for layers only", "`units`"),
        (HEAD + "  §y:", "node `y` is empty", "indent its `weights`"),
        (HEAD + "  §a: {weights: {b: 1}}", "`a` is defined twice", "Rename"),
        (HEAD + "  §y0..y3: a", "looks like a range", "backticks"),
        (node("{inputs: [a, b], weights: [§[1, 2]]}"), "expected a number", "`units`"),
        (node("{units: 2, inputs: [a], weights: §[[1]]}"), "1 row for 2 units", "each unit"),
        (node("{units: 1, inputs: a, weights: 1, bias: §[1, 2]}"), "2 biases for 1 unit", ""),
        (node("{units: §0, inputs: a, weights: 1}"), "one or more units", ""),
        (node("{units: §1.5, inputs: a, weights: 1}"), "a whole number", ""),
        (node("a §+ b"), "could be OR or a sum", "For OR write `or`"),
        (node("a §nand b nand a"), "read in two ways", "Add brackets"),
        ("inputs: [1]\nnodes:\n  y: not §1", "the number or the signal", "`1`"),
        ("activation: sign\ninputs: §[a, b]\nnodes: {y: a}", "must state their", "bipolar"),
        ("inputs: {a: §bool}\nnodes: {y: a}", "no input kind `bool`", "bit, bipolar, real"),
        ("inputs: §a, b\nnodes: {y: a}", "expected a list", "Write `[a, b]`."),
        ("inputs: [§x0..3]\nnodes: {y: x0}", "differ in more than", "Write `x0..x3`."),
        ("inputs: [§a..d]\nnodes: {y: a}", "looks like a range", "a number at each end"),
        (node("a") + "outputs: {o0..o2: §[a, b]}", "2 signals for 3 names", "equally long"),
        (node("a") + "outputs: [§z]", "no signal `z`", ""),
        (node("a") + "expect: {y: §0110}", "decimal or binary", "0b0110"),
        (node("a") + "expect: {z: §a}", "`z`, which is no output", "Choose from `y`."),
        (node("{use: §ful_adder}"), "no circuit `ful_adder`", "mean `full_adder`?"),
        (HEAD + "  §y: {use: xor, inputs: [a]}", "has 2 inputs, and this gives 1", "`x0`, `x1`"),
        (HEAD + "  §y: {use: xor, inputs: {x0: a}}", "leaves `x1` of `xor` unconnected", ""),
        (node("{use: xor, inputs: {x0: a, §x2: b}}"), "has no input `x2`", "`x0`, `x1`"),
        (node("{use: xor, inputs: {x0: a, §x0..x1: [a, b]}}"), "connected twice", ""),
        (node("{use: xor, inputs: [a, §0]}"), "no signal `0`", "`constant: 0`"),
        (node("{use: xor, inputs: [a, b], bias: §1}"), "takes no `bias`", "own conventions"),
        ("inputs: {a: real}\nnodes: {y: {use: not, inputs: [§a]}}", "and `a` is real", "step"),
        (node("{use: half_adder, inputs: [a, b]}") + "  z: not §y", "not one signal", "`y.sum`"),
        (node("{use: half_adder, inputs: [a, b]}") + "  z: §y.n0", "no signal", "`y.sum`"),
    ],
)
def test_a_mistake_gets_one_error_with_its_place_cause_and_fix(text, message, fix):
    before = text[: text.index("§")].split("\n")
    (problem,) = problems(text.replace("§", ""))
    assert problem.at[1:3] == (len(before), len(before[-1]) + 1)
    assert message in problem.message
    assert fix in (problem.fix or "")


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("", "c.yaml: the file is empty"),
        ("# a comment\n---\n", "c.yaml: the file is empty"),
        ("inputs: [a]", "c.yaml: there are no nodes"),
        ("- a", "c.yaml:1:1: expected a circuit"),
        (b"name: \xce\xb8\ndescription: caf\xe9\n", "c.yaml:2:17: this byte is not UTF-8"),
        (node(">-\n    a and\n    c"), "c.yaml:3: there is no signal `c`"),
    ],
)
def test_mistakes_without_a_column_of_their_own(data, expected):
    assert str(problems(data)[0]).startswith(expected)


def test_two_nodes_of_one_name_show_both_lines():
    (problem,) = problems(HEAD + "  y: a\n  n: b\n  y: b")
    assert (problem.at.line, problem.see[0][1].line) == (5, 3)


def test_a_loop_lists_its_nodes_and_lines():
    (problem,) = problems(HEAD + "  p: a and r\n  q: not p\n  r: {weights: {q: 1}}")
    assert problem.message == "there is a loop through `p`, `r`, `q`"
    assert [(remark, at.line) for remark, at in problem.see] == [
        ("`p` reads `r`", 3),
        ("`r` reads `q`", 5),
        ("`q` reads `p`", 4),
    ]


def test_independent_mistakes_come_together_and_cause_no_others():
    text = """\
        inputs: [a, b]
        nodes:
          p: {wieghts: {a: 1}}
          q: !a
          r: {weights: {c: 1}}
          s: &bad {weights: {a: 1, b: x}}
          t: *bad
          u: {use: nothing}
          h: {units: 2, inputs: [a]}
          y: and(p, q, r, s, t, u.out, h.1, h)
        expect: {y: d}
    """
    assert [problem.at.line for problem in problems(text)] == [3, 4, 5, 6, 8, 9, 11]


@pytest.mark.parametrize("line", ["  n{0}: c{0}\n", "  n{0}: !a\n", "  n{0}:\n", "k{0}: 1\n"])
def test_a_flood_of_mistakes_is_cut_short(line):
    found = problems(HEAD + "".join(line.format(i) for i in range(5000)))
    assert len(found) < 30
    assert str(CircuitError.of(found)).endswith("There are more mistakes; mend these first.")


PIECES = [
    *"{}[]:,-!&*`\"'#\n\t 0.",
    *("..", "<<: ", "null", "[]", "{}", "random", "units: 2, ", "use: xor, ", "&x ", "*x", "? "),
]


@pytest.mark.parametrize(
    "path",
    [*sorted(Path(__file__).parents[1].glob("released/*")), bundled_path("multiplier4")],
    ids=lambda path: path.name,
)
def test_a_mutated_file_is_refused_or_is_a_circuit_that_saves(path):
    rng = random.Random(path.name)
    tokens = re.findall(r"[\w.]+|\s+|.", path.read_text("utf-8"))
    outcomes = set()
    for _ in range(300):
        mutant = list(tokens)
        for _ in range(rng.randint(1, 2)):
            start = rng.randrange(len(mutant))
            mutant[start : start + rng.choice([0, 1, 1, 3])] = [
                rng.choice(rng.choice([PIECES, tokens, [""]]))
            ]
        try:
            circuit = loads("".join(mutant))
        except CircuitError as error:
            outcomes.add("refused" if str(error) else "silent")
        else:
            outcomes.add("read" if loads(dumps(circuit)) == circuit else "changed")
    assert outcomes == {"refused", "read"}


LONG = "a" * 100_000


@pytest.mark.parametrize(
    "text",
    [
        f"inputs: [{LONG}0..{LONG}999999]\nnodes: {{y: 1}}",
        f"inputs: [x]\nnodes:\n  ? {LONG}\n  : {{units: 900000, inputs: [x], weights: random}}",
    ],
    ids=["range", "layer"],
)
def test_a_long_name_cannot_be_multiplied_past_the_limit(text):
    with pytest.raises(CircuitError, match="over 256 MB of names"):
        loads(text)


CLASSIFIERS = {
    "neuron": "h: {weights: {a: 1}, classes: [cat, dog]}",
    "layer": "h: {units: 2, inputs: a, weights: 1, activation: argmax, classes: [cat, dog]}",
}


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        (f"inputs: a\nnodes:\n {CLASSIFIERS['neuron']}\n y: class == cat", "read `not h`"),
        (f"inputs: a\nnodes:\n {CLASSIFIERS['layer']}\n y: class == dog", "read unit `h.1`"),
        ("inputs: a\nnodes: {y: class > 1}", "cannot read `class`"),
        ("inputs: a\nnodes:\n y:\n  weights: {a: 1}\n threshold: 0.5", "Indent it as far"),
        ("inputs: [a b]\nnodes: {y: not a}", "one input called `a b`"),
        ("inputs: [a, b]\noutputs: {y: a and b}", "A formula goes under `nodes`"),
        ("inputs: a\nnodes: {y: a and or}", "`or` lacks an operand"),
        ("inputs: a\nnodes:\nh: not a\ny: not h", "belongs to `nodes`"),
    ],
)
def test_a_beginners_slip_gets_its_own_fix(text, fix):
    with pytest.raises(CircuitError) as error:
        loads(text)
    assert fix in error.value.problems[-1].fix
