"""`gatesim watch`, as a process of its own with a browser on its page."""

import http.client
import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from pages import field, lit, outputs
from playwright.sync_api import expect

GATE = """
inputs: [a, b]
nodes:
  h: {weights: {a: 1}, threshold: 0.5}
  y: {weights: {h: 1, b: 1}, threshold: 1.5}
expect: {y: a and b}
"""


@pytest.fixture
def watch(tmp_path):
    """Start watching a file of this text, and give the page's address."""
    processes = []

    def start(text, *options):
        (tmp_path / "mine.yaml").write_text(text)
        command = [sys.executable, "-m", "gatesim", "watch", tmp_path / "mine.yaml", *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        processes.append(subprocess.Popen([*command, "--no-browser"], **pipes))
        return re.search(r"http://\S+", processes[-1].stdout.readline())[0]

    yield start
    for process in processes:
        process.terminate()
        assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def test_saves_mistakes_and_a_deleted_file(watch, page, tmp_path):
    file, report = tmp_path / "mine.yaml", page.locator("#report")
    page.goto(watch(GATE))
    expect(report).to_contain_text("equal to its `expect` on all 4 rows")
    page.get_by_role("switch", name="b").click()
    page.select_option("#choice", label="y")

    (tmp_path / "draft").write_text(GATE.replace("1.5", "0.5"))
    (tmp_path / "draft").replace(file)
    expect(report).to_contain_text("different from its `expect`")
    assert (lit(page), page.text_content("#choice :checked")) == (["b", "y"], "y")
    assert field(page, "bias").input_value() == "-0.5"
    page.click("#rows tbody tr")
    page.get_by_role("button", name="Show this row").click()
    assert (outputs(page), len({"a", "b"} & set(lit(page)))) == (["y = 1"], 1)

    file.write_text(GATE.replace("{h: 1", "{hh: 1"))
    expect(report).to_contain_text("mine.yaml:5:17")
    expect(report).to_contain_text("Below is the last version")
    assert field(page, "bias").input_value() == "-0.5"
    file.write_text(GATE)
    expect(report).to_contain_text("equal to")
    assert field(page, "bias").input_value() == "-1.5"

    file.unlink()
    expect(report).to_contain_text("cannot read")
    assert page.is_visible("#picture svg")
    file.write_text(GATE.replace("[a, b]", "[c, a, b]"))
    expect(report).to_contain_text("all 8 rows")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.yaml"]


def test_it_starts_on_a_mistake_and_follows_the_files_that_are_used(watch, page, tmp_path):
    page.goto(watch("{inputs: [a], nodes: {y: {use: ./part.yaml, inputs: [a]}}}"))
    expect(page.locator("#report")).to_contain_text("part.yaml")
    expect(page.locator("#report")).not_to_contain_text("Below")
    for formula, value in [("not x", 1), ("x and x", 0)]:
        (tmp_path / "part.yaml").write_text(f"{{inputs: [x], nodes: {{out: {formula}}}}}")
        expect(page.locator("#outputs")).to_contain_text(f"= {value}")
    assert page.is_hidden("#report")


def test_it_keeps_the_style_and_the_open_box(watch, page, tmp_path):
    text = "{inputs: [p, q], nodes: {'f&g': {use: half_adder, inputs: [p, q]}}}"
    page.goto(watch(text))
    page.get_by_role("switch", name="q").click()
    page.get_by_role("button", name="Open f&g").click()
    expect(page.locator("#trail")).to_contain_text("f&g: half_adder")
    page.get_by_role("button", name="gates").click()
    expect(page.locator("#picture .wire").first).to_be_attached()
    assert "b" in lit(page)
    (tmp_path / "mine.yaml").write_text(text.replace("[p, q]}", "[q, p]}"))
    expect(page.locator("#picture .input.lit")).to_contain_text("a = 1")
    assert page.locator("#picture .wire").count() > 0
    (tmp_path / "mine.yaml").write_text(text.replace("f&g", "h"))
    expect(page.get_by_role("button", name="Open h")).to_be_visible()


def test_it_serves_only_its_page_under_its_own_name_and_leaves_a_busy_port(watch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        taken = busy.getsockname()[1]
        address = urlsplit(watch(GATE, "--port", str(taken)))
    assert (address.hostname, address.port == taken) == ("127.0.0.1", False)

    def status(path, host, method="GET"):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request(method, path, headers={"Host": host})
        with connection.getresponse() as response:
            return response.status

    assert status("/", address.netloc) == status("/", f"localhost:{address.port}") == 200
    assert status("/", f"elsewhere.test:{address.port}") == status("/news", "localhost.test") == 403
    assert status("/mine.yaml", address.netloc) == 404
    assert status("/", address.netloc, "POST") == 501


@pytest.mark.parametrize(
    ("arguments", "message"), [([], "Give the file"), (["nope.yaml"], "cannot read nope.yaml")]
)
def test_it_needs_a_file(command, arguments, message):
    result = command("watch", *arguments, "--no-browser")
    assert (result.exit_code, message in result.stderr) == (2, True)
