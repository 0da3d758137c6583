import multiprocessing
import os
import threading
import time
from functools import partial
from xml.etree import ElementTree

import pytest
from django.utils import translation

from generator.jobs import drawing
from generator.jobs.process_pool import ProcessPool
from generator.messages import current_language
from mldatagen.evaluation.measures import MEASURES
from mldatagen.plots.panels import FigureOptions
from tests.library.plots.looking import check_legible

pytestmark = pytest.mark.slow


def texts_of(response):
    return set(ElementTree.fromstring(response.content).itertext())


def test_a_figure_comes_in_both_formats_and_languages(finished, get, client):
    job = finished()
    for name in ("frequencies", "label-counts", "cooccurrence", "scatter"):
        assert f"{name}.pdf" in get(job).text
        pdf = get(job, f"{name}.pdf")
        assert (pdf["Content-Type"], pdf.content[:5]) == ("application/pdf", b"%PDF-")
    assert {"Sem ruído", "Ruído 0,05"} <= texts_of(svg := get(job, "frequencies.svg"))
    assert "−0,5" in texts_of(get(job, "scatter.svg"))
    assert "default-src 'none'; style-src 'unsafe-inline';" in svg["Content-Security-Policy"]
    client.post("/language", {"language": "en"})
    assert "Noise 0.05" in texts_of(
        get(job, "frequencies.svg", headers={"If-None-Match": svg["ETag"]})
    )
    for name in ("frequencies.png", "frequencies", "log.pdf"):
        assert get(job, name).status_code == 404


def test_portuguese_fits_too(finished):
    data = [finished(n_samples=60).id, finished(n_samples=80).id]
    plan = {"learners": ["prior", "brknn"], "truth": "on"}
    names = {
        finished("/evaluate", {"datasets": data, **plan}): [
            "radar-1",
            "radar-2",
            "ranks-2-coverage",
        ],
        finished("/sweep", n_samples="60; 80; 90", max_radius="0,5; 0,7", **plan): list(MEASURES)[
            ::5
        ],
    }
    with translation.override("pt-br"):
        for job, stems in names.items():
            for stem in stems:
                figure = job.traits.document(job, f"{stem}.svg")(FigureOptions(current_language()))
                assert not any("." in text for text in check_legible(figure))


def test_a_phone_gets_one_column(finished, get):
    job = finished(noise="0,1; 0,2; 0,3; 0,4; 0,5; 0,6")
    roots = (
        ElementTree.fromstring(get(job, f"frequencies.svg{end}").content) for end in ("", "?narrow")
    )
    assert [root.get("width") for root in roots] == ["680pt", "340pt"]


def test_only_new_figures_wait_when_too_many_are_asked_for(finished, get, download, monkeypatch):
    job = finished()
    known = {"If-None-Match": get(job, "scatter.svg")["ETag"]}
    monkeypatch.setattr(drawing, "_admitted", threading.Semaphore(0))
    refused = get(job, "scatter.svg")
    assert (refused.status_code, refused["Retry-After"]) == (503, "5")
    assert get(job, "scatter.svg", headers=known).status_code == 304
    assert (get(job).status_code, download(job).read(2)) == (200, b"PK")


def figure_naming_its_process(options, seconds=0):
    from matplotlib.figure import Figure

    time.sleep(seconds)
    (figure := Figure()).text(0, 0, f"process {os.getpid()}")
    return figure


def test_drawing_happens_in_another_process_which_is_stopped_in_time(monkeypatch):
    monkeypatch.setattr(drawing, "drawing_processes", pool := ProcessPool(drawing.serve))
    try:
        svg = drawing.draw(figure_naming_its_process, "svg", 1).decode()
        assert ("process " in svg, f"process {os.getpid()}<" in svg) == (True, False)
        monkeypatch.setattr(drawing, "MAX_SECONDS", 0.2)
        before = set(multiprocessing.active_children())
        with pytest.raises(drawing.NotDrawn):
            drawing.draw(partial(figure_naming_its_process, seconds=60), "svg", 1)
        assert len(before - set(multiprocessing.active_children())) == 1
    finally:
        pool.kill_all()
