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
inputs: {x0..x5: real}
nodes:
  h: {units: 9, inputs: [x0..x5], weights: random, bias: random, activation: relu}
  y: {units: 3, inputs: [h], weights: random, bias: random, activation: softmax}
"""
# The pictures in diagrams.md: each file's name, its circuit, and how it is drawn.
STYLES = {
    "symbolic": ("and", {"symbolic": True}),
    "row": ("xor", {"fixed": {"x0": 1, "x1": 1}}),
    "dark": ("xor", {"theme": "dark"}),
    "print": ("xor", {"theme": "print", "bias": "inside"}),
    "expanded": ("adder4", {"expand": True}),
}


def gallery():
    circuits = {name: gatesim.load(name) for name in bundled_names()}
    page = [
        "# Gallery",
        "Every bundled circuit, as `gatesim draw NAME` draws it. `gatesim examples NAME` prints"
        " its file,\nand [Diagrams](diagrams.md) gives the options."
        " `python docs/make_pictures.py` makes this page.",
    ]
    for name in sorted(circuits, key=lambda name: len(circuits[name].neuron_names)):
        gatesim.draw(circuits[name]).save(IMAGES / f"{name}.svg")
        image = f"![The diagram of {name}](images/{name}.svg)"
        page += [f"## {name}", circuits[name].description, image]
    (DOCS / "gallery.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")


def styles():
    for style, (name, options) in STYLES.items():
        gatesim.draw(name, **options).save(IMAGES / f"style-{style}.svg")
    gatesim.draw(gatesim.loads(NETWORK)).save(IMAGES / "style-dense.svg")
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
