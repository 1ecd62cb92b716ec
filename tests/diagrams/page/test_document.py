import json
import random
from fractions import Fraction
from itertools import product

import pytest
from drawings import ODD_NAMES, dense, oddly_named
from playwright.sync_api import sync_playwright
from random_circuits import random_circuit

import gatesim
from gatesim.diagrams.render.lettering import number_text
from gatesim.engine.exact import class_of, trace
from gatesim.model.editing import with_neurons
from gatesim.model.numbers import format_number, parse_number

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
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
outputs: {s: s, p: y.0, q: y.1, odd: f.sum}
"""


@pytest.fixture(scope="module")
def browser(tool):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"), args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a circuit's page. Any console message, dialog or request fails the test."""
    page, trouble = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda item: trouble.append(item))
    page.on("request", lambda item: item.url.startswith(tmp_path.as_uri()) or trouble.append(item))

    def go(circuit, **options):
        circuit = gatesim.load(circuit) if isinstance(circuit, str) else circuit
        gatesim.draw(circuit, **options).save(tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield go
    page.close()
    assert trouble == []


def lit(page):
    return page.eval_on_selector_all(".lit", "nodes => nodes.map(n => n.dataset.signal)")


def column(page, selector="td:last-child"):
    return page.locator(f"#rows {selector}").all_text_contents()


def field(page, label):
    return page.get_by_label(label, exact=True)


def download(page):
    with page.expect_download() as saved:
        page.click("#download")
    return gatesim.loads(saved.value.path().read_bytes())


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
        return column(page, "ins"), label, page.is_visible('[data-signal="n0"] .gate'), line

    before = view()
    assert before[:3] == ([], "0.6", True)
    field(page, "bias").fill("3/4")
    assert view()[:3] == ([], "3/4", True)
    field(page, "bias").fill("1.25")
    assert view()[:3] == (["1"], "1.25", False)
    assert view()[3] != before[3]
    assert column(page, ".differs td")[:2] == ["1", "1"]
    assert page.text_content("#changes") == "1 row differs from the original."
    field(page, "bias").fill("0,5")
    assert (view()[1], page.locator(":invalid").count()) == ("1.25", 1)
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
    tab_to("#rows tr")
    page.keyboard.press("ArrowDown")
    assert lit(page) == ["x0", "x1", "y"]
    tab_to("#working [type=range]")
    page.keyboard.press("Home")
    assert lit(page) == ["x0", "x1"]


def test_real_inputs_get_sliders(visit):
    page = visit("perceptron", fixed={"x0": 0.6, "x1": 0.4, "x2": 0.4})
    assert (page.text_content("#sum"), column(page)) == ("−0.02", ["0"])
    field(page, "x0, slider").fill("0.7")
    assert (page.text_content("#sum"), column(page)) == ("0.02", ["1"])
    assert page.text_content(".input text") == "x₀ = 0.7"
    assert page.is_hidden("#plane")


def test_a_long_table_is_paged(visit):
    assert len(column(visit(dense(10, 1)))) == 1024
    page = visit("adder32")
    assert page.text_content("#range") == f"1–64 of {2**64:,}"
    page.click("#next")
    assert page.text_content("#range").startswith("65–128")
    page.get_by_role("switch", name="a31").click()
    assert page.text_content("#range").startswith(f"{2**63 + 1:,}–")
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
