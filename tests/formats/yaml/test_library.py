import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, dumps, load, loads
from gatesim.formats.yaml import library as yaml_library
from gatesim.model.building.builder import Builder


def gate(formula):
    return f"inputs: [a, b]\nnodes:\n  y: {formula}\n"


def user(*uses):
    nodes = (f"  n{i}: {{use: {use}, inputs: [a, b]}}\n" for i, use in enumerate(uses))
    return "inputs: [a, b]\nnodes:\n" + "".join(nodes)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Write files into `work`, below the current folder, and load the first."""
    monkeypatch.chdir(tmp_path)

    def write(texts):
        for name, text in texts.items():
            (tmp_path / "work" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "work" / name).write_text(text)
        return load(f"work/{next(iter(texts))}")

    return write


def test_circuits_come_before_files_and_files_before_bundled(files):
    inner = "circuits:\n  and: {inputs: [a, b], nodes: {y: a}}"
    circuit = files(
        {"top.yaml": user("and", "or", "xor") + inner, "and.yaml": gate("0"), "or.yml": gate("b")}
    )
    assert plain_bits(circuit) == ["0011", "0101", "0110"]
    assert circuit.name == "top"


def test_a_path_is_relative_to_the_file_that_has_it(files):
    texts = {"top.yaml": user("lib/outer.yaml"), "lib/outer.yaml": user("leaf")}
    circuit = files(texts | {"lib/leaf.yaml": gate("a nor b"), "leaf.yaml": gate("1")})
    assert plain_bits(circuit) == ["1000"]
    assert loads(dumps(circuit)) == circuit


def test_a_netlist_may_be_used(files):
    bench = "INPUT(p)\nINPUT(q)\nOUTPUT(r)\nr = NAND(p, q)\n"
    assert plain_bits(files({"top.yaml": user("g.bench"), "g.bench": bench})) == ["1110"]


def test_each_file_is_read_once(files, monkeypatch):
    read, paths = yaml_library.read_file, []
    monkeypatch.setattr(
        yaml_library, "read_file", lambda p, **how: paths.append(p) or read(p, **how)
    )
    files({"top.yaml": user("g", "./g.yaml", "h"), "h.yaml": user("g"), "g.yaml": gate("a")})
    assert sorted(paths) == ["work/g.yaml", "work/h.yaml"]


def test_an_error_in_a_used_file_names_both_places_once(files):
    with pytest.raises(CircuitError) as caught:
        files({"top.yaml": user("g", "g"), "g.yaml": gate("a and c")})
    assert str(caught.value) == (
        "work/g.yaml:3:12: there is no signal `c`\n"
        "      y: a and c\n"
        "               ^\n"
        "  work/top.yaml:3:13: `g` is used here\n"
        "      n0: {use: g, inputs: [a, b]}\n"
        "                ^\n"
        "  Add it to the inputs, or define it as a node."
    )


def test_a_mistake_in_an_unused_definition_is_reported():
    with pytest.raises(CircuitError, match="5:22: there is no signal `c`"):
        loads(gate("a") + "circuits:\n  spare: {nodes: {y: c}}")


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"xor.yaml": user("xor")}, "xor.yaml:3:13: `xor` uses itself\n"),
        ({"p.yaml": user("q"), "q.yaml": user("p")}, "`p` uses itself, through `q`"),
        ({"p.yaml": gate("a") + "circuits: {q: {nodes: {y: {use: q}}}}"}, "`q` uses itself"),
    ],
)
def test_self_use_is_refused(files, texts, message):
    with pytest.raises(CircuitError, match=message):
        files(texts)


def tower(levels, copies, leaf="not a"):
    lines = ["inputs: [a]", f"nodes: {{y: {{use: c{levels}, inputs: [a]}}}}", "circuits:"]
    lines.append(f"  c0: {{inputs: [a], nodes: {{y: {leaf}}}}}")
    for level in range(levels):
        sources = ["a", *(f"n{i}" for i in range(copies - 1))]
        nodes = (f"n{i}: {{use: c{level}, inputs: [{s}]}}" for i, s in enumerate(sources))
        lines.append(f"  c{level + 1}: {{inputs: [a], nodes: {{{', '.join(nodes)}}}}}")
    return "\n".join(lines)


def test_sub_circuits_nest_up_to_the_limit():
    circuit = loads(tower(99, 1))
    assert plain_bits(circuit) == ["10"]
    assert loads(dumps(circuit)) == circuit


def many(line, count):
    return "".join(line.format(i=i, next=i + 1) for i in range(count))


WIDE = "inputs: [x0..x999999]\n"
BOMBS = {
    "doubling": (tower(60, 2), "2,000,000 nodes"),
    "wrapped": (tower(50, 1, "{units: 900000, inputs: [a], weights: 1}"), "together would have"),
    "deep circuits": (tower(100, 1), "sub-circuits may nest at most 100"),
    "deep blocks": ("- " * 101, "YAML may nest at most 100"),
    "deep lists": ("[" * 100_000, "YAML may nest at most 100"),
    "aliases": ("k0: &k0 [a]\n" + many("k{next}: &k{next} [*k{i}, *k{i}]\n", 60), "aliases would"),
    "range": ("inputs: [x0..x999999999999]\nnodes: {y: x0}", "2,000,000 nodes"),
    "ranges": ("inputs: [a0..a1500000, b0..b1500000]\nnodes: {y: a0}", "2,000,000 nodes"),
    "outputs": ("outputs: {y0..y1: x0..x999999999}", "2,000,000 nodes"),
    "keys": (WIDE + "nodes:\n" + many("  n{i}: {{weights: {{x0..x999999: 1}}}}\n", 11), "edges"),
    "calls": (WIDE + "nodes:\n" + many("  n{i}: or(x0..x999999)\n", 11), "10,000,000 edges"),
    "expect": ("nodes: {y: 1}\nexpect:\n" + many("  n{i}: or(x0..x999999)\n", 11), "edges"),
    "units": ("nodes: {h: {units: 1e300, inputs: [], weights: 1}}", "2,000,000 nodes"),
    "stray units": ("nodes: {h: {units: 1e300, use: xor}}", "2,000,000 nodes"),
    "layers": ("nodes: {h: {units: 5000, inputs: h, weights: random}}", "10,000,000 edges"),
    "buses": (
        "nodes: {y: 1}\nbuses:\n  b0: [y]\n" + many("  b{next}: [b{i}, b{i}]\n", 60),
        "2,000,000 nodes",
    ),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_file_past_a_limit_is_refused_before_anything_is_built(name, monkeypatch):
    text, message = BOMBS[name]
    monkeypatch.setattr(Builder, "_declare", lambda *_, **__: pytest.fail("it began to build"))
    with pytest.raises(CircuitError, match=message):
        loads(text)
