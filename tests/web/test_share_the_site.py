"""The limits and guards of a site that is open to all."""

from datetime import timedelta
from pathlib import Path
from unittest import mock

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from generator.jobs import claiming, files, recovery, running
from generator.models import Job, Worker
from tests.processes import REPORT_FORM

HUGE = {"n_samples": 10**7}


def refusal(client, headers=None, **changes):
    response = client.post("/", REPORT_FORM | changes, headers=headers)
    assert 'value="10"' in response.text, "what was typed is lost"
    return response.context["form"].non_field_errors()[0]


@pytest.mark.slow
def test_a_classroom_behind_one_address_fits(submit):
    for student in [Client() for _ in range(40)]:
        for _ in range(3):
            submit(sender=student)
    assert Job.objects.values("client").distinct().count() == 1


def test_each_limit_on_active_jobs_is_named(submit, client, settings, work):
    settings.JOBS_PER_BROWSER, settings.JOBS_PER_ADDRESS, settings.MAX_QUEUE = 2, 3, 4
    submit(), submit()
    assert "Você tem 2 tarefas" in refusal(client)
    submit(sender=Client())
    assert "Sua rede tem 3 tarefas" in refusal(Client())
    submit(sender=Client(REMOTE_ADDR="192.0.2.1"))
    assert "limite de 4 tarefas" in refusal(Client(REMOTE_ADDR="192.0.2.2"))
    work()
    submit()


@pytest.mark.parametrize(
    ("proxies", "first", "second", "same"),
    [
        (0, "192.0.2.1", "192.0.2.2", True),
        (1, "192.0.2.1", "192.0.2.2", False),
        (1, "192.0.2.8, 192.0.2.1", "192.0.2.9, 192.0.2.1", True),
        (1, "2001:db8::1", "2001:db8::2", True),
    ],
)
def test_only_trusted_proxies_name_the_client(submit, settings, proxies, first, second, same):
    settings.PROXIES = proxies
    one, other = (submit(sender=Client(headers={"X-Forwarded-For": a})) for a in (first, second))
    assert (one.client == other.client) == same


def test_a_job_stops_at_the_time_limit(submit, work, get, settings):
    settings.MAX_JOB_SECONDS = 0
    job = submit(**HUGE)
    work()
    assert "limite deste site, de 0 segundos" in get(job).text
    assert not list(settings.JOB_FILES_DIR.rglob("*.zip"))


def test_workers_on_one_machine_share_its_cores(submit, worker, settings):
    settings.CORES, settings.LANES = 8, 2
    other = Worker.objects.create(name="other", seen_at=timezone.now()).name
    for _ in range(3):
        submit(**HUGE)
    submit(n_samples=10**6)
    claimed = [claiming.claim_next(name) for name in (worker, other, other)]
    assert [claiming.threads_for(job) for job in claimed] == [4, 4, 1]
    assert claiming.claim_next(worker) is None


def test_a_replaced_attempt_cannot_finish(submit, worker, settings):
    job, stale = submit(), claiming.claim_next(worker)
    recovery.release_jobs(worker)
    assert claiming.claim_next(worker) is None
    Worker.objects.create(name=worker, seen_at=timezone.now())
    current = claiming.claim_next(worker)
    running.run(stale)
    assert Job.objects.get().state == "running"
    running.run(current)
    assert [file.name for file in settings.JOB_FILES_DIR.rglob("*.zip")] == [f"{job.id}.2.zip"]


def test_old_archives_make_way_and_can_be_made_again(
    finished, get, download, client, work, settings
):
    settings.DISK_MB, size = 3, {"n_samples": 5000}
    oldest, newer = finished(**size), finished(**size)
    original = download(oldest).read()
    assert "Tarefas recentes ocupam os 3 MB" in refusal(client, **size)
    assert "pode ocupar 34 MB" in refusal(client, n_samples=100_000)

    settings.KEEP_MINUTES = 0
    finished(**size)
    assert "Baixar CD Gerado" in get(newer).text
    assert "Gerar de novo" in get(oldest).text
    client.post(oldest.get_absolute_url())
    work()
    assert download(oldest).read() == original
    assert sum(file.stat().st_size for file in settings.JOB_FILES_DIR.glob("*.zip")) < 3e6


def test_a_file_cut_short_is_not_offered(finished, get):
    job = finished()
    job.file.write_bytes(job.file.read_bytes()[:-1])
    assert "Baixar CD Gerado" not in get(job).text
    assert get(job, "download").status_code == 302


def test_a_database_that_cannot_be_written_keeps_the_form(client):
    with mock.patch.object(Job, "save", side_effect=OperationalError("database or disk is full")):
        assert "o disco pode estar cheio" in refusal(client)


def test_only_its_owner_deletes_a_job(finished, client, get):
    job = finished()
    assert Client().post(job.get_absolute_url() + "delete").status_code == 404
    assert job.file.exists()
    client.post(job.get_absolute_url() + "delete")
    assert (get(job).status_code, job.file.exists()) == (404, False)


def test_a_later_click_on_the_same_form_is_a_new_job(submit):
    first = submit(click="x")
    assert submit(click="x") == first
    assert submit(click="x", n_labels=11) != first
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    assert submit(click="x") != first


@pytest.mark.parametrize(
    ("asked", "part"),
    [("10-19", slice(10, 20)), ("1000-", slice(1000, None)), ("-22", slice(-22, None))],
)
def test_a_download_resumes(finished, get, asked, part):
    job = finished()
    response = get(job, "download", headers={"Range": f"bytes={asked}"})
    assert (response.status_code, response.getvalue()) == (206, job.file.read_bytes()[part])
    changed = get(job, "download", headers={"Range": f"bytes={asked}", "If-Range": '"other"'})
    assert (changed.status_code, changed.getvalue()) == (200, job.file.read_bytes())
    assert get(job, "download", headers={"Range": f"bytes={job.file_size}-"}).status_code == 416


def test_forms_need_their_token_and_pages_allow_no_inline_code(client):
    assert Client(enforce_csrf_checks=True).post("/", REPORT_FORM).status_code == 403
    policy = client.get("/")["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


def test_the_oldest_file_is_removed_first_whenever_it_was_submitted(finished, settings):
    settings.KEEP_MINUTES = 0
    jobs = [finished(n_samples=5000) for _ in range(3)]
    Job.objects.filter(pk=jobs[1].pk).update(finished_at=timezone.now() - timedelta(days=1))
    settings.DISK_MB = 4
    finished(n_samples=6000)
    assert [job.file.exists() for job in jobs] == [True, False, True]


def test_deleting_a_file_that_windows_holds_open_removes_it_later(finished, client, get):
    job = finished()
    with mock.patch.object(Path, "unlink", side_effect=PermissionError):
        assert client.post(job.get_absolute_url() + "delete").status_code == 302
    assert (get(job).status_code, job.file.exists()) == (404, True)
    files.remove_abandoned()
    assert not job.file.exists()


@pytest.mark.parametrize(("path", "status"), [("download", 302), ("log.txt", 404)])
def test_a_file_deleted_as_its_download_starts_is_no_server_error(finished, get, path, status):
    job = finished()
    job.file.unlink()
    with mock.patch.object(Job, "has_file", True):
        assert get(job, path).status_code == status
