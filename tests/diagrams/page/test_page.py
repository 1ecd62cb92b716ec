import json
import os
import random
import re
import subprocess
from fractions import Fraction
from itertools import product

import pytest
from drawings import ODD_NAMES, dense, oddly_named
from pages import column, download, field, lit, outputs
from PIL import Image
from playwright.sync_api import expect
from random_circuits import random_circuit

import gatesim
from gatesim.diagrams.render.lettering import number_text
from gatesim.engine.exact import class_of, trace
from gatesim.model.building.editing import with_neurons
from gatesim.model.numbers import format_number, parse_number

MIXED = """
inputs: {a: bit, b: bipolar, r: real}
nodes:
  h: {units: 2, inputs: [a, b, r], weights: [[1/3, -0.1, 2], [1, 1, -2/6]], activation: relu}
  s: {weights: {h.0: 1.5, r: -1}, bias: 0.25, activation: sigmoid, classes: [no, yes]}
  t: {weights: {s: -3, b: 1}, activation: tanh}
  l: {weights: {t: 0.1, h.1: 1}, activation: linear}
  z: {weights: {l: 1, s: 1}, threshold: 1/2, activation: sign}
  f: {use: full_adder, inputs: [a, a, a]}
  y: {units: 3, inputs: [l, z, f.sum], weights: random, activation: softmax, classes: [p, q, r]}
  m: {units: 3, inputs: [a, b, t], weights: [[1, 1, 0], [2, 0, 0], [0, 1, 1]], activation: argmax}
  n: {weights: {m.0: 1, m.2: -1}, activation: sign}
outputs: {s: s, p: y.0, q: y.1, odd: f.sum, w: m.1}
"""


def test_an_input_or_a_row_lights_the_signals(visit):
    page = visit("xor")
    assert (column(page), lit(page)) == (list("0110"), ["n0"])
    page.get_by_role("switch", name="x0").click()
    assert lit(page) == ["x0", "n0", "n1", "y"]
    assert column(page, "[aria-current=true] td") == list("101")
    page.click("#rows tbody tr:nth-child(4)")
    assert lit(page) == ["x0", "x1", "n1"]
    page.get_by_role("button", name="y", exact=True).click()
    assert page.text_content("#verdict") == "−0.1 is below 0, so y = 0."


def test_an_edit_changes_everything_and_reset_undoes_it(visit):
    page = visit("xor")

    def view():
        label = page.text_content('.weight[data-neuron="n0"]:not([data-signal]) text')
        line = page.get_attribute("#plane .boundary", "points")
        return column(page, "ins"), label, page.text_content('[data-signal="n0"] .gate'), line

    before = view()
    assert before[:3] == ([], "0.6", "NAND")
    field(page, "bias").fill("3/4")
    assert view()[:3] == ([], "3/4", "NAND")
    field(page, "bias").fill("1.25")
    assert view()[:3] == (["1"], "1.25", "")
    assert view()[3] != before[3]
    assert column(page, ".differs td")[:2] == ["1", "1"]
    assert page.text_content("#changes") == "1 row differs from the original."
    field(page, "bias").fill("0.2")
    assert view()[2] == "NOR"
    page.click("#reset")
    assert view() == before
    assert download(page) == gatesim.load("xor")


def test_a_tie_is_exact(visit):
    page = visit("and", bias="inside", fixed={"x0": 1, "x1": 1})
    for label, text in [("weight of x0", "0.1"), ("weight of x1", "0.2"), ("threshold", "0.3")]:
        field(page, label).fill(text)
    assert page.text_content(".rule") == "> 0.3"
    verdict = "The sum is exactly 0.3, and this neuron does not fire on a tie, so y = 0."
    assert page.text_content("#verdict") == verdict
    assert download(page).neuron("y").bias == Fraction(-3, 10)


@pytest.mark.parametrize(
    ("circuit", "name"),
    [
        (lambda: gatesim.load("adder4"), "fa2.sum"),
        (lambda: gatesim.load("mcculloch_pitts"), "y"),
        (lambda: gatesim.from_formula("a xor b xor 1"), "y.1"),
        (lambda: gatesim.loads(MIXED), "y.2"),
        (oddly_named, "<i>.<b>"),
    ],
)
def test_the_download_is_the_edited_circuit(visit, circuit, name):
    circuit = circuit()
    page, neuron = visit(circuit), circuit.neuron(name)
    page.select_option("#choice", label=name)
    source = list(neuron.weights)[-1]
    field(page, f"weight of {source}").fill(" −2 / 7")
    field(page, "bias").fill("+1e-30")
    weights = {**neuron.weights, source: Fraction(-2, 7)}
    edited = neuron._replace(weights=weights, bias=Fraction(1, 10**30))
    assert download(page) == with_neurons(circuit, [edited])


def test_it_works_by_keyboard(visit):
    page = visit("and")

    def tab_to(selector):
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to('[data-signal="x0"]')
    page.keyboard.press("Space")
    assert lit(page) == ["x0"]
    tab_to("#working [type=range]")
    page.keyboard.press("Home")
    tab_to("#rows tr")
    page.keyboard.press("ArrowDown")
    assert lit(page) == ["x0", "x1"]
    page.click("#reset")
    page.press("#rows [tabindex='0']", "ArrowDown")
    assert lit(page) == ["x1"]


def test_real_inputs_get_sliders(visit):
    page = visit("perceptron", fixed={"x0": 0.6, "x1": 0.4, "x2": 0.4})
    assert (page.text_content("#sum"), outputs(page)) == ("−0.02", ["y = 0"])
    field(page, "x0, slider").fill("0.7")
    assert (page.text_content("#sum"), outputs(page)) == ("0.02", ["y = 1"])
    assert page.text_content(".input text") == "x₀ = 0.7"
    assert page.is_hidden("#plane")


def test_sliders_span_the_training_data(visit):
    rows = [[170, 0.02], [150, 0.05], [195, 0.03]]
    page = visit(gatesim.loads(gatesim.dumps(gatesim.train(rows, ["a", "b", "c"]).circuit)))
    assert field(page, "x0").input_value() == "172.5"
    for label, key, text in [("x0", "End", "195"), ("x0", "Home", "150"), ("x1", "End", "0.05")]:
        field(page, f"{label}, slider").press(key)
        assert field(page, label).input_value() == text


def test_a_long_table_is_paged(visit):
    page = visit("adder32")
    assert page.text_content("#range") == f"1–64 of {2**64:,}"
    page.click("#next")
    assert page.text_content("#range").startswith("65–128")
    field(page, "a").fill("0x80000000")
    assert page.text_content("#range").startswith(f"{2**63 + 1:,}–")
    assert column(page, "[aria-current=true] td") == [str(2**31), "0", str(2**31)]
    page.check("#bits")
    assert column(page, "[aria-current=true] td")[64:67] == list("010")


def test_it_fits_a_phone_and_follows_the_system_theme(visit):
    page = visit("adder4")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    paper = "getComputedStyle(document.querySelector('#picture rect')).fill"
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) == "rgb(20, 24, 31)"
    page.click("#theme")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"


def test_names_stay_text(visit):
    page = visit(oddly_named())
    assert page.title() == page.text_content("h1") == "</title><s>"
    assert column(page, "th")[:-1] == ODD_NAMES
    assert page.locator("img, b, i, u, s, x").count() == 0


def test_a_circuit_with_no_neurons(visit):
    page = visit(gatesim.loads("{inputs: [a], outputs: [a], nodes: {}}"))
    assert (column(page), page.is_hidden("#neuron")) == (["0", "1"], True)


BROWSER_TRACE = """rows => rows.map(texts => {
  const row = trace(state.circuit, state.numbers, texts.map(text => parseNumber(text)));
  const plain = v => typeof v === "number" ? [v] : `${v.numerator}/${v.denominator}`;
  const classes = state.circuit.classifiers.map(c => classOf(state.circuit, c, row));
  return [[...row.values, ...row.sums.slice(texts.length)].map(plain), classes];
})"""


@pytest.mark.parametrize("seed", range(8))
def test_the_evaluator_agrees_with_python(visit, seed):
    circuit = random_circuit(random.Random(seed), neurons=12) if seed else gatesim.loads(MIXED)
    reals = [0, Fraction(1, 3), Fraction(-7, 10), 40]
    rows = list(product(*(circuit.levels(name) or reals for name in circuit.inputs)))
    found = visit(circuit).evaluate(BROWSER_TRACE, [list(map(format_number, row)) for row in rows])
    for inputs, (numbers, classes) in zip(rows, found, strict=True):
        row = trace(circuit, dict(zip(circuit.inputs, inputs, strict=True)))
        wanted = [*(row.values[name] for name in circuit.graph), *row.sums.values()]
        assert numbers == [
            [pytest.approx(n, rel=1e-12)]
            if isinstance(n, float)
            else f"{n.numerator}/{n.denominator}"
            for n in wanted
        ]
        assert classes == [class_of(circuit, each, row) for each in circuit.classifiers]


def test_numbers_are_printed_as_in_the_pictures(visit):
    rng = random.Random(0)
    written = [f"{rng.randint(-99999, 99999)}e{rng.randint(-14, 7)}" for _ in range(200)]
    written += ["0", "0.0005", "0.12350", "999.9995", "1e30", "1/3", "-1234567/7654321"]
    script = f"{json.dumps(written)}.map(text => numberText(parseNumber(text), 3))"
    assert visit("not").evaluate(script) == [number_text(parse_number(t), 3) for t in written]


SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter(node => node.checkVisibility({visibilityProperty: true}) && node.matches(":not(title)"))
  .filter(node => [...node.childNodes].some(child => child.data?.trim()))
  .map(node => [parseFloat(getComputedStyle(node).fontSize), node.getScreenCTM?.() ?? {a: 1, b: 0}])
  .map(([size, {a, b}]) => size * Math.hypot(a, b)))"""


@pytest.mark.parametrize(
    ("circuit", "width"), [("xor", 360), ("comparator8", 360), ("network", 360), ("network", 1280)]
)
def test_outputs_and_a_picked_neuron_are_in_view_and_text_is_readable(visit, circuit, width):
    page = visit(
        dense(30, 3, activation="softmax", kind="real") if circuit == "network" else circuit
    )
    page.set_viewport_size({"width": width, "height": 640})
    page.locator(".neuron").last.click()
    for selector in ("#inputs > :first-child", "#outputs > :first-child", "#choice"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    assert page.is_visible("#truth") == (circuit != "network")
    assert page.locator(".too-small").count() == 0
    for _ in range(2):
        assert page.evaluate(SMALLEST_TEXT) >= 11
        page.click("#zoom-fit")


def test_a_large_diagram_pans_and_zooms(visit):
    page = visit("seven_segment")
    svg = page.locator("#picture svg")
    width = svg.bounding_box()["width"]
    page.click("#zoom-in")
    assert svg.bounding_box()["width"] > 1.3 * width
    switch = page.get_by_role("switch").first
    switch.hover()
    before, start = lit(page), switch.bounding_box()
    page.mouse.down()
    page.mouse.move(start["x"], start["y"] + start["height"] / 2 - 40, steps=4)
    page.mouse.up()
    assert (switch.bounding_box()["y"], lit(page)) == (
        pytest.approx(start["y"] - 40, abs=2),
        before,
    )
    page.click("#zoom-fit")
    expect(svg).to_be_in_viewport(ratio=0.99)


def test_a_label_is_the_one_name(visit):
    page = visit(
        gatesim.loads("""
        inputs: [a, b]
        nodes:
          first: {weights: {a: 1}, label: $h_1^2$}
          second: {weights: {a: 1}, label: b}
          last: {weights: {first: 1, second: 1}, label: alarm}
        """)
    )
    page.get_by_role("button", name="alarm").click()
    assert page.locator("#choice option").all_text_contents() == ["h₁²", "b (second)", "alarm"]
    assert not re.search("first|last", page.inner_text("main"))


def test_it_runs_in_firefox(tool, tmp_path):
    """A script works the page and turns it green if all is well, so no driver is needed."""
    gatesim.draw("xor", theme="light").save(tmp_path / "xor.html")
    edit = """<script>
      const bias = document.querySelector("[aria-label=bias]");
      bias.value = "1.25";
      bias.dispatchEvent(new Event("input"));
      document.querySelector("#rows tbody tr:last-child").click();
      const done = document.querySelector("#outputs").textContent === "y = 1";
      if (done && document.querySelector(".differs")) document.body.style.background = "lime";
    </script>"""
    with (tmp_path / "xor.html").open("a") as page:
        page.write(edit)
    command = [
        tool("firefox-esr"),
        "--headless",
        "--offline",
        "--profile",
        tmp_path,
        "--screenshot",
    ]
    command += [tmp_path / "shot.png", (tmp_path / "xor.html").as_uri()]
    subprocess.run(command, env=os.environ | {"HOME": str(tmp_path)}, check=True, timeout=120)
    assert Image.open(tmp_path / "shot.png").convert("RGB").getpixel((1, 1)) == (0, 255, 0)


def test_the_wires_of_a_schematic_light(visit):
    page = visit("xor", style="gates")
    page.get_by_role("switch", name="x1").click()
    high = page.eval_on_selector_all(".edge.high", "wires => wires.map(w => w.dataset.signal)")
    assert sorted(high) == ["n0", "n1", "x1", "y"]


@pytest.mark.parametrize(
    ("options", "secret"),
    [
        ({"hide": "gates"}, "NAND|XOR|xor"),
        ({"hide": "weights,bias"}, r"0\.[1-6]"),
        ({"hide": "names"}, r"n[₀0]|\by\b"),
        ({"symbolic": True, "theme": "print"}, r"0\.5|NAND(?!,)"),
    ],
)
def test_what_is_hidden_is_in_no_text_or_tooltip(visit, options, secret):
    page = visit("xor", **options)
    page.get_by_role("switch", name="x0").click()
    assert column(page) == list("0110")
    tooltips = page.locator("title").all_text_contents()
    assert not re.search(secret, "\n".join([page.inner_text("body"), *tooltips]))
    assert (page.is_hidden("#download"), page.is_hidden("#neuron")) == (True, True)
