"""`rediss://` against a real Redis that speaks only TLS."""

import json
import urllib.error

import pytest

from tests.archives import check_labels
from tests.processes import ROOT, Visitor, wait_for
from tests.servers import Stack, make_certificate

pytestmark = pytest.mark.slow


def start_site(processes, host, trusted):
    """Redis's certificate is for `host`, from the CA "ours". The site trusts the CA `trusted`."""
    stack, folder = Stack(processes), processes.folder
    make_certificate(folder, "theirs")
    certificate = make_certificate(
        folder, "redis", issuer=make_certificate(folder, "ours"), host=host
    )
    stack.start_redis(
        *("--port", 0, "--tls-port", stack.redis_port, "--tls-auth-clients", "no"),
        *("--tls-cert-file", certificate, "--tls-key-file", certificate.with_suffix(".key")),
    )
    processes.environment["MLDATAGEN_BROKER_URL"] = f"rediss://127.0.0.1:{stack.redis_port}/0"
    if trusted:
        processes.environment["MLDATAGEN_BROKER_CA_FILE"] = str(folder / f"{trusted}.pem")
    stack.start_web()
    stack.start_worker()
    return Visitor(stack.port)


def test_a_certificate_from_the_private_ca_is_accepted(processes):
    visitor = start_site(processes, "IP:127.0.0.1", "ours")
    check_labels(visitor.archive(visitor.submit()))
    wait_for(lambda: '"workers": 1' in visitor.page("/health?only=database"))
    assert json.loads(visitor.read("/health"))["broker"]


@pytest.mark.parametrize(
    ("host", "trusted", "reason"),
    [
        ("IP:127.0.0.1", None, "unable to get local issuer certificate"),
        ("IP:127.0.0.1", "theirs", "unable to get local issuer certificate"),
        ("DNS:redis.example.org", "ours", "IP address mismatch"),
    ],
)
def test_any_other_certificate_is_refused(processes, host, trusted, reason):
    def is_logged(words):
        lines = processes.log.read_text().splitlines()
        return any(words in line and reason in line for line in lines)

    visitor = start_site(processes, host, trusted)
    job = visitor.submit()
    wait_for(lambda: is_logged("The broker does not answer"))  # From the web process.
    wait_for(lambda: is_logged("consumer: Cannot connect"))  # From the worker.
    with pytest.raises(urllib.error.HTTPError) as refusal:
        visitor.read("/health")
    with refusal.value as response:
        assert (response.code, json.load(response)["broker"]) == (503, False)
    assert visitor.status(job)["state"] == "queued"


@pytest.mark.parametrize(
    ("url", "ca_file", "words"),
    [
        ("rediss://:hunter2@127.0.0.1", "missing.pem", "No such file"),
        ("rediss://:hunter2@127.0.0.1", "ca.key", "holds no certificate"),
        ("redis://:hunter2@127.0.0.1", "ca.pem", "does not start with rediss://"),
        ("rediss://:hunter2@127.0.0.1?ssl_cert_reqs=none", "", "takes no ssl options"),
        ("rediss://:hunter2@127.0.0.1?ssl_check_hostname=false", "ca.pem", "takes no ssl options"),
    ],
)
def test_a_bad_setting_stops_the_start_with_one_line(processes, url, ca_file, words):
    make_certificate(processes.folder, "ca")
    processes.environment |= {"MLDATAGEN_BROKER_URL": url, "MLDATAGEN_BROKER_CA_FILE": ca_file}
    assert processes.start("python", ROOT / "manage.py", "check").wait() == 2
    [line] = processes.log.read_text().splitlines()
    assert (words in line, "hunter2" in line) == (True, False)
