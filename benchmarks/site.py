"""From "Gerar" to a live download link, in Chromium, on a warm local server"""

import time
from functools import partial
from statistics import median
from urllib.parse import urlencode

import mldatagen
from benchmarks.timing import duration, header, row, seconds
from tests.chromium import chromium
from tests.processes import REPORT_FORM, Processes, free_port

# Clocks inside the page, since Playwright's own waiting would add to the time.
STOPWATCH = """
addEventListener("submit", () => sessionStorage.clicked = Date.now());
addEventListener("DOMContentLoaded", () => window.waited = Date.now() - sessionStorage.clicked);
"""


def click_to_link(page, form):
    page.goto(f"/?{urlencode(form)}")
    time.sleep(0.5)  # As a person would, let the page settle.
    page.get_by_role("button", name="Gerar").click()
    page.get_by_role("link", name="Baixar CD Gerado").wait_for()
    page.wait_for_load_state("networkidle")
    return page.evaluate("waited") / 1000


def run(scratch):
    header("Rows", "Site", "`export`", "Ratio")
    with Processes(scratch) as processes, chromium() as browser:
        processes.local_server(port := free_port())
        page = browser.new_page(base_url=f"http://127.0.0.1:{port}")
        page.add_init_script(STOPWATCH)
        click_to_link(page, REPORT_FORM)
        for n_samples in (1000, 10**6):
            form, site, direct = REPORT_FORM | {"n_samples": n_samples}, [], []
            for turn in range(9):
                site.append(click_to_link(page, form))
                time.sleep(0.2)
                direct.append(
                    seconds(partial(mldatagen.export, scratch / f"{n_samples}-{turn}", **form))
                )
            site, direct = median(site), median(direct)
            row(f"{n_samples:,}", duration(site), duration(direct), f"{site / direct:.2f}×")
