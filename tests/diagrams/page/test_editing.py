"""Editing never leaves the page with a circuit that the reader did not ask for."""

import random
from fractions import Fraction

import pytest
from pages import column, download, field, lit, outputs
from playwright.sync_api import expect

import gatesim
from gatesim.analysis.gate_names import gate_name
from gatesim.diagrams.page.data import circuit_data
from gatesim.diagrams.schematic.gates import standard_gate
from gatesim.model.building.editing import with_neurons

TIED = "{inputs: [p, q], nodes: {f: {use: full_adder, inputs: [p, p, q]}}}"


@pytest.mark.parametrize("way", ["back", "reload"])
def test_back_and_reload_keep_the_row_the_neuron_and_the_edits(visit, tmp_path, way):
    page = visit("xor")
    page.select_option("#choice", label="y")
    page.get_by_role("switch", name="x0").click()
    field(page, "weight of n1").fill("1/3")
    if way == "back":
        (tmp_path / "other.html").write_text("<link rel=icon href=data:,>")
        page.goto((tmp_path / "other.html").as_uri())
        page.go_back()
    else:
        page.reload()
    assert page.text_content("#choice :checked") == "y"
    assert lit(page) == ["x0", "n0", "n1", "y"]
    field(page, "bias").fill("-7")
    xor = gatesim.load("xor")
    weights = {"n0": Fraction(1, 2), "n1": Fraction(1, 3)}
    assert download(page) == with_neurons(xor, [xor.neuron("y")._replace(weights=weights, bias=-7)])


def test_another_circuit_at_the_same_address_starts_afresh(visit):
    page = visit("and")
    field(page, "bias").fill("9")
    assert download(visit("or")) == gatesim.load("or")


@pytest.mark.parametrize("typed", ["0,7", "1/0", "2x"])
def test_leaving_an_invalid_weight_brings_the_old_one_back(visit, typed):
    page = visit("xor")
    weight = field(page, "weight of x0")
    weight.select_text()
    weight.press_sequentially(typed)
    assert (page.locator("input:invalid").count(), page.locator(".edited").count()) == (1, 0)
    assert download(page) == gatesim.load("xor")
    assert (weight.input_value(), page.locator("input:invalid, .edited").count()) == ("-0.5", 0)


@pytest.mark.parametrize(
    ("circuit", "label", "stops"),
    [
        ("comparator8", "weight of a0", ["2", "1", "0", "1"]),
        (
            "{inputs: [a], nodes: {y: {weights: {a: 1/3}}}}",
            "weight of a",
            ["0.34", "1/3", "0.33", "1/3"],
        ),
    ],
)
def test_arrow_keys_return_to_the_weight(visit, circuit, label, stops):
    page = visit(gatesim.loads(circuit) if "{" in circuit else circuit)
    for key, stop in zip(["Right", "Left", "Left", "Right"], stops, strict=True):
        field(page, f"{label}, slider").press(f"Arrow{key}")
        assert field(page, label).input_value() == stop


def test_the_table_keeps_its_place(visit):
    page = visit("comparator8")
    page.click("#next")
    page.eval_on_selector("#rows", "rows => rows.scrollTop = 200")
    field(page, "weight of b6").fill("64")
    assert page.text_content("#range").startswith("65–128")
    assert page.eval_on_selector("#rows", "rows => rows.scrollTop") == 200
    assert page.text_content("#changes") == "64 rows on this page differ from the original."


def test_a_paged_table_is_still_compared_whole(visit):
    page, alu = visit("alu4"), gatesim.load("alu4")
    page.select_option("#choice", label="bit3.logic")
    field(page, "bias").fill("9")
    # The top bit is now always 1: wrong on 3/4 of the rows of AND, and 1/4 of those of OR.
    expect(page.locator("#changes")).to_contain_text("256 rows of the whole table differ")
    assert download(page) == with_neurons(alu, [alu.neuron("bit3.logic")._replace(bias=9)])


def test_a_change_too_small_to_print_is_not_marked(visit):
    page = visit("sigmoid_xnor")
    field(page, "bias, slider").press("ArrowRight")
    changes = list(zip(column(page, "del"), column(page, "ins"), strict=True))
    assert 0 < len(changes) < 4
    assert all(before != now for before, now in changes)


def test_a_box_opens_and_buses_take_numbers(visit):
    page = visit("adder4")
    field(page, "a").fill("9")
    field(page, "b").fill("0b111")
    assert (outputs(page), column(page, "[aria-current=true] td")) == (["s = 16"], ["9", "7", "16"])
    field(page, "b").press("Enter")
    field(page, "b").fill("16")
    page.get_by_role("button", name="Open fa1").click()
    assert page.text_content("#trail") == "adder4 › fa1: full_adder"
    assert set(lit(page)) == {"b", "cin", "carry"}
    page.click(".neuron[data-signal=sum]")
    assert page.text_content("#choice :checked") == "fa1.sum"
    field(page, "bias").fill("1")
    assert outputs(page) == ["s = 18"]
    assert page.text_content(".weight[data-neuron=sum]:not([data-signal]) text") == "1"
    page.get_by_role("button", name="adder4").click()
    page.get_by_role("button", name="Open fa2").click()
    assert page.text_content(".weight[data-neuron=sum]:not([data-signal]) text") == "−0.5"


def test_boxes_open_at_every_depth(visit):
    page = visit("alu4")
    field(page, "a").fill("4")
    for box in ("bit2", "add"):
        page.get_by_role("button", name=f"Open {box}").click()
    assert set(lit(page)) == {"a", "sum"}


def test_ports_that_share_a_signal_share_its_weight(visit):
    page = visit(gatesim.loads(TIED))
    page.get_by_role("button", name="Open f").click()
    page.click(".neuron[data-signal=carry]")
    field(page, "weight of p").fill("5")
    labels = page.locator(".weight[data-neuron=carry][data-signal] text").all_text_contents()
    assert labels == ["5", "0", "1"]


def test_gates_get_the_names_and_symbols_that_python_gives_them(visit):
    rng = random.Random(0)
    nodes = {
        f"n{number}": {
            "weights": {x: rng.choice(sizes) for x in rng.sample("abcde", rng.randint(1, 4))},
            "bias": rng.randint(-8, 8) / 2,
            "fire_on_tie": rng.random() < 0.5,
            "activation": rng.choice(["step", "sign"]),
        }
        for number, sizes in enumerate([[1], [-1], [2, 3], [-2, -3], [-1, 0, 1], [-1, 1]] * 60)
    }
    circuit = gatesim.loads(
        f"inputs: {{a: bit, b: bit, c: bit, d: bipolar, e: bit}}\nnodes: {nodes}"
    )
    page = visit("not")
    found = page.evaluate(
        """data => {
          const numbers = data.numbers.map(text => parseNumber(text));
          const tables = data.neurons.map(n => gateTable(data, numbers, [n], n.sources));
          return [tables.map(gateName), tables.map(symbolOf)];
        }""",
        circuit_data(circuit, gatesim.draw(circuit).options),
    )
    names, symbols = found
    assert names == [gate_name(circuit, name) or "" for name in circuit.neuron_names]
    assert len(set(names)) == 8
    gates = [standard_gate(neuron, circuit.kinds) for neuron in circuit.neurons()]
    assert symbols == [
        gate
        and {"symbol": gate.symbol, "bubbles": [*(p.inverted for p in gate.pins), gate.inverted]}
        for gate in gates
    ]


def symbol(page, signal):
    """What has been drawn in place of a gate, and its bubbles; None if nothing has."""
    drawn = page.locator(f'.gate[data-signal="{signal}"] .symbol')
    if not drawn.count():
        return None
    return drawn.get_attribute("data-symbol"), drawn.locator(".bubble").count()


def test_an_edit_changes_a_gates_symbol(visit):
    page = visit("xor")
    page.get_by_role("button", name="gates").click()
    page.get_by_role("button", name="y", exact=True).click()
    for label, text, wanted in [
        ("bias", "-0.7", None),
        ("bias", "-0.2", ("or", 0)),
        ("weight of n0", "-0.5", ("and", 1)),
        ("weight of n0", "0", ("threshold", 0)),
    ]:
        field(page, label).fill(text)
        assert symbol(page, "y") == wanted
    assert page.locator('.gate[data-signal="y"] .body:visible').count() == 1
    page.reload()
    assert symbol(page, "y") == ("threshold", 0)
    page.click("#reset")
    assert symbol(page, "y") is None


def test_a_symbol_follows_every_neuron_that_it_stands_for(visit):
    page = visit(gatesim.from_formula("a xor b"), style="gates")
    page.select_option("#choice", label="y.1")
    field(page, "bias").fill("-9")
    assert symbol(page, "y") == ("or", 0)


def test_a_threshold_gate_shows_its_edits(visit):
    page = visit("majority", style="gates")
    field(page, "weight of x1").fill("1.25")
    texts = page.locator(".gate text").all_text_contents()
    assert (symbol(page, "y"), texts.count("1.25")) == (None, 1)
    field(page, "bias").fill("-3")
    assert symbol(page, "y") == ("and", 0)
