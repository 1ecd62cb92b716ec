"""Make gallery.md and the pictures in images/: `python docs/make_pictures.py`.

The screenshot of the interactive page needs Playwright, and Chromium on PATH.
"""

import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import gatesim
from gatesim.formats.bundled import bundled_names

DOCS = Path(__file__).parent
IMAGES = DOCS / "images"
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
NETWORK = """
name: network
inputs: {x0..x63: real}
nodes:
  h: {units: 32, inputs: [x0..x63], weights: random, bias: random, activation: relu}
  y: {units: 10, inputs: [h], weights: random, bias: random, activation: softmax}
"""
SMALL_NETWORK = """
name: network
inputs: {x0..x1: real}
nodes:
  h: {units: 4, inputs: [x0..x1], weights: random, bias: random, activation: tanh}
  y: {inputs: [h], weights: random, bias: random, activation: sigmoid}
"""
FORMULAS = """
name: full adder
inputs: [A, B, Cin]
nodes:
  S: A xor B xor Cin
  Cout: A and B or Cin and (A or B)
"""
# The pictures in diagrams.md: each file's name, its circuit, and how it is drawn.
STYLES = {
    "symbolic": ("and", {"symbolic": True}),
    "row": ("xor", {"fixed": {"x0": 1, "x1": 1}}),
    "dark": ("xor", {"theme": "dark"}),
    "print": ("xor", {"theme": "print", "bias": "inside"}),
    "expanded": ("adder4", {"style": "gates", "expand": True}),
    "row-gates": ("xor", {"style": "gates", "fixed": {"x0": 1, "x1": 1}}),
    "hidden": ("nand", {"hide": "names,gates"}),
    "dense": (gatesim.loads(NETWORK), {}),
    "lanes": (gatesim.loads(SMALL_NETWORK), {}),
    "formulas": (gatesim.loads(FORMULAS), {"style": "gates"}),
}


def gallery():
    circuits = {name: gatesim.load(name) for name in bundled_names()}
    page = [
        "# Gallery",
        "Every bundled circuit, as `gatesim draw NAME` draws it, and with `--style gates`.\n"
        "`gatesim examples NAME` prints its file, and [Diagrams](diagrams.md) gives the options.\n"
        "`python docs/make_pictures.py` makes this page.",
    ]
    for name in sorted(circuits, key=lambda name: len(circuits[name].neuron_names)):
        gatesim.draw(circuits[name]).save(IMAGES / f"{name}.svg")
        gatesim.draw(circuits[name], style="gates").save(IMAGES / f"{name}-gates.svg")
        images = (
            f"![The neurons of {name}](images/{name}.svg)\n"
            f"![The gates of {name}](images/{name}-gates.svg)"
        )
        page += [f"## {name}", circuits[name].description, images]
    (DOCS / "gallery.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")


def styles():
    for style, (circuit, options) in STYLES.items():
        gatesim.draw(circuit, **options).save(IMAGES / f"style-{style}.svg")
    mapped = gatesim.from_formula("F(A,B,C,D) = m(0,2,5,7,8,10,13) + d(15)")
    gatesim.kmap(mapped).save(IMAGES / "kmap.svg")


def plots():
    gatesim.plot("xor").save(IMAGES / "xor-plot.svg")
    gatesim.train("xor", hidden=4).plot().save(IMAGES / "xor-training.svg")


def screenshot(path):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        html = Path(folder, "xor.html")
        gatesim.draw("xor", fixed={"x0": 1, "x1": 0}).save(html)
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        page = browser.new_page(viewport={"width": 1040, "height": 760}, device_scale_factor=1.5)
        page.goto(html.as_uri())
        page.screenshot(path=path, full_page=True)
    palette = Image.open(path).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    palette.save(path, optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    gallery()
    styles()
    plots()
    screenshot(IMAGES / "page.png")
