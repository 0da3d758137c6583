import re

import pytest
from django.test import Client

from generator.models import Job
from tests.processes import REPORT_FORM


def errors_of(client, **changes):
    return client.post("/", REPORT_FORM | changes).context["form"].errors


def test_the_form_opens_in_portuguese_whatever_the_browser_prefers(client):
    page = client.get("/", headers={"Accept-Language": "en"}).text
    assert re.findall(r"<label[^>]*>([^<]+)", page)[:10] == [
        *("Método", "Atributos Relevantes", "Atributos Irrelevantes", "Atributos Redundantes"),
        *("Número de Rótulos (q)", "Número de Exemplos", "Ruído (entre 0 e 1)"),
        *("Raio/Meia-Aresta Máximo", "Raio/Meia-Aresta Mínimo", "Nome do CD"),
    ]


def test_each_problem_is_on_its_field_and_the_text_is_kept(client):
    typed = {"n_irrelevant": "", "n_samples": "5", "noise": "muito", "min_radius": "0,3"}
    response = client.post("/", REPORT_FORM | typed)
    assert response.context["form"].errors == {
        "n_irrelevant": ["É preciso informar um valor."],
        "n_samples": [
            "Deve ser no mínimo 10, o número de rótulos, para que nenhuma forma fique vazia."
        ],
        "noise": ["“muito” não é um número."],
        "min_radius": ["Deve ser no máximo 0,2, que é (q/10 + 1)/q para q = 10."],
    }
    assert 'value="muito"' in response.text
    assert 'value="0,3"' in response.text
    assert not Job.objects.exists()


def test_errors_follow_the_language_switch(client, in_english):
    assert errors_of(client, n_labels="") == {"n_labels": ["A value is required."]}


def test_numbers_are_read_as_people_type_them(submit):
    parameters = submit(n_samples="1.000", noise="5%; 0,1", max_radius="0,5").parameters
    assert (parameters["n_samples"], parameters["noise"]) == (1000, [0.05, 0.1])
    assert parameters["max_radius"] == 0.5


@pytest.mark.parametrize(
    "sizes",
    [
        {"n_samples": 10**7, "n_relevant": 40},
        {"n_relevant": 10**4},
        {"n_labels": 2000, "n_samples": 2000},
    ],
)
def test_the_default_limits_admit_large_jobs(submit, sizes):
    assert submit(**sizes).state == "queued"


@pytest.mark.parametrize(
    ("sizes", "field", "limit"),
    [
        ({"n_samples": 10**9}, "n_samples", "100.000.000"),
        ({"n_irrelevant": 30_000}, "n_irrelevant", "20.000"),
        ({"n_labels": 6000, "n_samples": 6000}, "n_labels", "5.000"),
        ({"n_relevant": 10**4, "n_labels": 1000}, "n_labels", "5.000.000"),
        ({"n_relevant": 1000, "n_samples": 10**7}, "n_samples", "2.000.000.000"),
    ],
)
def test_a_job_past_a_limit_is_refused_with_the_limit(client, sizes, field, limit):
    assert limit in errors_of(client, **sizes)[field][0]


def test_the_default_minimum_radius_follows_q(client):
    answers = [client.get("/default-min-radius", {"n_labels": q}).text for q in ("5", "1.000", "x")]
    assert answers == ["0,3", "0,101", ""]
    assert ">0,3</output>" in client.get("/", {"n_labels": 5}).text


def test_presets_are_the_reports_table_4(client):
    found = []
    for query in re.findall(r'href="\?([^"#]+)', client.get("/").text):
        form = client.get("/?" + query.replace("&amp;", "&")).context["form"]
        found.append(" ".join(form[name].value() for name in REPORT_FORM))
    assert found[:6] == [
        f"{strategy} {features} 10 1000"
        for features in ("20 0 0", "10 5 5", "5 0 0")
        for strategy in ("hyperspheres", "hypercubes")
    ]


def test_recent_jobs_are_this_browsers_alone(client, submit):
    mine, theirs = submit(), submit(sender=Client())
    page = client.get("/").text
    assert mine.id in page
    assert theirs.id not in page
    assert mine.id not in Client().get("/").text
