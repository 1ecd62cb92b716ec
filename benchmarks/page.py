"""The interactive page in Chromium: a step of a slider, and from a save to the new picture."""

import re
import shutil
import statistics
import subprocess
import time

import gatesim
from benchmarks.measure import GATESIM, Result, Unavailable, tool
from gatesim.formats.bundled import standalone_text

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# The scripts, and then the layout that they make necessary.
SLIDER_STEPS = """async () => {
  const slider = document.querySelector("#working tbody tr:last-child [type=range]");
  const times = [];
  for (let step = 0; step < 30; step++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}"""
# Each page notes the time of its first frame after the scripts have run.
FIRST_FRAME = """addEventListener("DOMContentLoaded", () =>
  requestAnimationFrame(() => setTimeout(() => window.paintedAt = Date.now())))"""


def measure(folder):
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise Unavailable("playwright is not installed") from None
    with sync_playwright() as playwright:
        path = shutil.which(tool("chromium"))
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        for name in ("alu4", "comparator8", "multiplier4", "adder32"):
            yield slider_step(browser.new_page(), name, folder)
        for name in ("xor", "full_adder", "adder4", "seven_segment"):
            yield save_to_picture(browser.new_page(), name, folder)


def slider_step(page, name, folder):
    gatesim.draw(name).save(folder / "page.html")
    page.goto((folder / "page.html").as_uri())
    times = page.evaluate(SLIDER_STEPS)
    assert page.locator("#working .edited").count() == 1
    page.close()
    remark = f"slowest {max(times):.0f} ms" + "; the target is 0.03" * (name == "alu4")
    return Result(f"a slider step on {name}", statistics.median(times) / 1000, remark=remark)


def save_to_picture(page, name, folder):
    """Each save adds a neuron of another name, so the whole picture is laid out again."""
    file, text = folder / f"{name}.yaml", standalone_text(name)
    file.write_text(text, "utf-8")
    first_input, times = gatesim.load(name).inputs[0], []
    command = [*GATESIM, "watch", file, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            page.add_init_script(FIRST_FRAME)
            page.goto(re.search(r"http://\S+", process.stdout.readline())[0])
            for turn in range(7):
                page.wait_for_selector("#report.equal")
                time.sleep(0.5)  # A person does not save again at once.
                added = f"\nnodes:\n  extra{turn}: not {first_input}\n"
                start = time.time()
                file.write_text(text.replace("\nnodes:\n", added), "utf-8")
                page.wait_for_selector(f"#picture .node[data-signal=extra{turn}]")
                painted = page.wait_for_function("window.paintedAt").json_value()
                times.append(painted / 1000 - start)
        finally:
            process.terminate()
    page.close()
    remark = f"slowest {max(times):.2f}; the target is 0.3"
    return Result(
        f"watch: from saving {name} to the picture", statistics.median(times), remark=remark
    )
