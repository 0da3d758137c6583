import re
import subprocess

import pytest

from mldatagen.plots.panels import FigureOptions
from mldatagen.writing.output import read_request
from tests.archives import arff_checksum, check_labels, manifest_of, member
from tests.processes import PROGRAMS

UNUSUAL = {"name": "-Bob's <b>set</b> $HOME", "noise": "0.1;0.00001", "min_radius": "0,123"}


def test_a_job_waits_then_offers_its_zip(submit, work, get, download):
    job = submit()
    assert "aguardando" in get(job).text
    assert get(job, "download").url == job.get_absolute_url()
    work()
    assert get(job, "status").json() == {"state": "done", "active": False, "progress": 1}
    assert "Baixar CD Gerado" in get(job).text
    response = get(job, "download")
    assert response["Content-Disposition"] == 'attachment; filename="Hiperesferas_10_5_5.zip"'
    response.close()
    check_labels(download(job))


def test_the_page_shows_the_log_of_the_zip(finished, get, download):
    job = finished()
    page, manifest = get(job).text.replace(",", "."), manifest_of(download(job))
    shapes = zip(manifest["centers"], manifest["radii"], manifest["balance"], strict=True)
    for center, radius, points in shapes:
        assert "; ".join(f"{value:.6f}" for value in center) in page
        assert f"{radius:.7f}</td><td>{points}</td>" in page
    assert f"{manifest['statistics'][1]['cardinality']:.4f}" in page


def test_the_log_is_translated(finished, get, download, client):
    job = finished(strategy="hypercubes")
    assert "Meia-aresta: " in get(job, "log.txt").text
    assert get(job, "log.txt").text == member(download(job), "log.txt")
    client.post("/language", {"language": "en"})
    assert "Half-edge: " in get(job, "log.txt").text


@pytest.mark.slow
def test_the_page_stays_small_with_thousands_of_labels_and_features(finished, get):
    job = finished(n_relevant=1000, n_labels=2000, n_samples=2000)
    assert len(get(job).content) < 50_000
    assert len(get(job, "frequencies.svg").content) < 120_000
    assert get(job, "log.txt").text.count("Balanceamento") == 2000


def test_bars_are_as_tall_as_the_frequencies(finished, download):
    job = finished(noise="0")
    [bars] = job.traits.document(job, "frequencies.svg")(FigureOptions()).axes[0].containers
    assert bars.datavalues == pytest.approx(100 * check_labels(download(job)).mean(axis=0))


def test_a_cancelled_job_never_runs(submit, work, client, get, settings):
    job = submit()
    client.post(job.get_absolute_url() + "cancel")
    work()
    assert "Cancelado" in get(job).text
    assert not list(settings.JOB_FILES_DIR.rglob("*.zip"))


def test_reopening_the_form_gives_the_same_parameters(submit, get, client):
    job = submit(sampling="uniform", formats=["csv", "npz"], test_size="30%", **UNUSUAL)
    form = client.get(get(job).context["reopen_url"]).context["form"]
    typed = {field.name: field.value() or "" for field in form}
    assert submit(form=typed).parameters == job.parameters


def test_the_command_and_the_call_give_the_same_data(
    finished, get, download, tmp_path, monkeypatch
):
    job = finished(**UNUSUAL)
    response = get(job)
    assert "<b>" not in response.text
    subprocess.run(
        f"{PROGRAMS}/{response.context['command']}", shell=True, cwd=tmp_path, check=True
    )
    assert arff_checksum(tmp_path / "Hiperesferas_10_5_5.zip") == arff_checksum(download(job))
    monkeypatch.chdir(tmp_path / "jobs")
    exec(response.context["python"], names := {})
    assert names["data"].parameters == read_request(job.parameters)[0]


def test_addresses_cannot_be_guessed(submit, client):
    assert re.fullmatch(r"[0-9a-f]{32}", submit().id)
    assert client.get("/jobs/1/").status_code == 404
