import io
import re

import matplotlib
import numpy as np
import pytest
from PIL import Image

import gatesim
from gatesim.plots.figure import PALETTES


def colour_at(plot, x, y, panel=0):
    image = Image.open(io.BytesIO(plot.render("png"))).convert("RGB")
    to_page = plot.figure.axes[panel].transData + plot.figure.transFigure.inverted()
    across, up = to_page.transform((x, y))
    return image.getpixel((int(across * image.width), int((1 - up) * image.height)))


def legend(plot, panel=0):
    return [text.get_text() for text in plot.figure.axes[panel].get_legend().get_texts()]


def test_xor_is_high_between_its_two_lines():
    plot = gatesim.plot("xor")
    reds_over_blues = [(c := colour_at(plot, t, t))[0] > c[2] for t in (-0.2, 0.4, 1.2)]
    assert reds_over_blues == [False, True, False]
    assert legend(plot) == ["y = 0", "y = 1", "n0", "n1"]
    sums = [line.get_xydata().sum(axis=1) for line in plot.figure.axes[0].lines]
    assert np.allclose(sums, [[1.2, 1.2], [0.4, 0.4]])


def test_arrows_point_to_where_each_neuron_fires():
    nand, _, or_, _ = (np.sign(arrow.xyann) for arrow in gatesim.plot("xor").figure.axes[0].texts)
    assert (nand.tolist(), or_.tolist()) == ([-1, -1], [1, 1])


def test_wrong_rows_are_ringed():
    plot = gatesim.plot("or", "xor")
    assert "1 wrong" in legend(plot)
    assert plot.figure.axes[0].collections[-1].get_offsets().tolist() == [[1, 1]]


def test_fixed_inputs_move_the_line():
    (axes,) = gatesim.plot("majority", fixed={"x1": 1}).figure.axes
    assert axes.get_title("left") == "majority: y, with x1 = 1"
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("x0", "x2")
    assert np.allclose(axes.lines[0].get_xydata().sum(axis=1), 0.5)


def test_each_class_has_its_region():
    rows, names = [[0, 0], [10, 0], [5, 8]], ["a", "b", "c"]
    plot = gatesim.plot(gatesim.train(rows, names).circuit, (rows, names))
    assert legend(plot) == names
    assert len({colour_at(plot, *point) for point in [(1, 1), (9, 1), (5, 7)]}) == 3


def test_an_argmax_layer_has_a_region_for_each_unit():
    layer = "{units: 3, inputs: [a, b], weights: [[1, 0], [0, 1], [-1, -1]], activation: argmax}"
    plot = gatesim.plot(gatesim.loads(f"inputs: {{a: real, b: real}}\nnodes: {{y: {layer}}}"))
    assert legend(plot) == ["0", "1", "2"]
    assert len({colour_at(plot, *point) for point in [(1, 0), (0, 1), (-1, -1)]}) == 3
    assert colour_at(plot, 1, 0) == colour_at(plot, 1, -1)


def test_with_no_data_the_view_is_the_inputs_ranges():
    text = "{inputs: {a: real, b: real}, ranges: {a: [100, 200], b: [0, 1]}, nodes: {y: a > 150}}"
    (axes,) = gatesim.plot(gatesim.loads(text)).figure.axes
    assert axes.get_xlim() == pytest.approx((100, 200), abs=10)


def test_each_output_has_a_panel():
    titles = [axes.get_title("left") for axes in gatesim.plot("half_adder").figure.axes]
    assert titles == ["half_adder: sum", "half_adder: carry"]
    assert len(gatesim.plot("half_adder", cone=["carry"]).figure.axes) == 1


def test_numbers_are_written_at_the_corners():
    texts = [text.get_text() for text in gatesim.plot("relu_xor").figure.axes[0].texts]
    assert texts[:4] == ["0", "1", "1", "0"]


@pytest.mark.parametrize("format", ["svg", "png", "pdf"])
def test_the_bytes_are_the_same_whatever_the_users_settings(format):
    plot = gatesim.plot("xor")
    first = plot.render(format)
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True, "savefig.bbox": "tight"}):
        assert first == plot.render(format) == gatesim.plot("xor").render(format)


def test_names_are_only_text():
    text = r"{inputs: ['$\oops$', '</svg>'], nodes: {_y: {weights: {'$\oops$': 1, '</svg>': 1}}}}"
    plot = gatesim.plot(gatesim.loads(text))
    assert plot._repr_svg_().count("</svg>") == 1
    assert legend(plot)[-1] == "_y"


@pytest.mark.parametrize(
    "node",
    [
        "{weights: {a: 0, b: 0}, activation: linear}",
        "{weights: {a: 1e400, b: -1e400}, bias: 1}",
        "{weights: {a: 1e400, b: 1}, activation: relu}",
        "{weights: {a: 1}, bias: 1e300, activation: tanh}",
        "{units: 1, inputs: [a, b], weights: [[1, 1]], activation: softmax}",
    ],
)
@pytest.mark.filterwarnings("error")
def test_extreme_circuits_plot_quietly(node):
    plot = gatesim.plot(gatesim.loads(f"inputs: {{a: real, b: bit}}\nnodes: {{y: {node}}}"))
    assert np.isfinite(plot.figure.axes[0].get_xlim()).all()


def test_the_learning_curve_is_the_history():
    training = gatesim.train("and", start="zeros", rate=1)
    regions, curve = training.plot().figure.axes
    assert curve.lines[0].get_ydata().tolist() == [e.wrong for e in training.runs[0].epochs]
    assert regions.get_title("left") == "and: y"
    (curve,) = gatesim.train("majority", hidden=2, epochs=5).plot().figure.axes
    assert (curve.get_ylabel(), len(curve.lines[0].get_ydata())) == ("Cross-entropy", 5)


def test_an_animation_leaves_the_plot_as_it_was():
    plot = gatesim.train("xor", hidden=2, epochs=2).plot()
    before = plot.render("png")
    assert Image.open(io.BytesIO(plot.render("gif"))).n_frames == 4
    assert plot.render("png") == before


@pytest.mark.parametrize(
    ("circuit", "options", "message"),
    [
        (
            "majority",
            {},
            "majority has 3: `x0`, `x1`, `x2`\n  Fix all but two, as in `--set x2=1`.",
        ),
        ("not", {}, "a plot needs two free inputs, and not has 1"),
        ("half_adder", {"cone": "cary"}, "no signal `cary` in half_adder\n  Did you mean `carry`?"),
    ],
)
def test_what_cannot_be_plotted_is_explained(circuit, options, message):
    with pytest.raises(gatesim.CircuitError, match=re.escape(message)):
        gatesim.plot(circuit, **options)


@pytest.mark.parametrize("name", ["xor", "relu_xor", "sigmoid_xnor"])
def test_the_print_theme_has_no_colour(name):
    image = Image.open(io.BytesIO(gatesim.plot(name, theme="print").render("png")))
    pixels = np.asarray(image.convert("RGB"))
    assert not np.ptp(pixels, axis=2).any()


def test_in_print_regions_differ_in_grey():
    plot = gatesim.plot("xor", theme="print")
    assert colour_at(plot, -0.2, -0.2)[0] - colour_at(plot, 0.4, 0.4)[0] > 30


@pytest.mark.parametrize("theme", PALETTES)
def test_lines_show_on_every_part_of_the_scale(theme):
    """By the contrast ratio that WCAG asks of graphics."""

    def luminance(colour):
        return np.array(matplotlib.colors.to_rgb(colour)) ** 2.2 @ [0.2126, 0.7152, 0.0722] + 0.05

    palette = PALETTES[theme]
    for colour in palette.scale:
        ratio = luminance(colour) / luminance(palette.ink)
        assert max(ratio, 1 / ratio) >= 3


def test_a_neurons_label_stands_for_its_name():
    circuit = gatesim.loads("""
        inputs: [a, b]
        nodes:
          h: {weights: {a: 1, b: 1}, threshold: 0.5, label: '$h_1^{(2)}$'}
          y: {weights: {h: 1}, threshold: 0.5, label: alarm}
    """)
    assert legend(gatesim.plot(circuit)) == ["alarm = 0", "alarm = 1", "h₁⁽²⁾"]


def test_dpi_is_as_for_a_diagram(command, tmp_path):
    assert command("plot", "and", "--dpi", "50", "-o", str(tmp_path / "and.png")).exit_code == 0
    width, height = gatesim.plot("and").figure.get_size_inches()
    assert Image.open(tmp_path / "and.png").size == (round(50 * width), round(50 * height))
    assert "takes from 1 to" in command("plot", "and", "--dpi", "9999", "--format", "png").stderr
