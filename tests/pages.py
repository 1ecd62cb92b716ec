"""Reading and working the interactive page in a browser."""

import gatesim

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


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


def outputs(page):
    return page.locator("#outputs output").all_text_contents()
