import re
from urllib.parse import urlencode

import pytest
from django.test import Client

from generator.models import Job
from tests.processes import REPORT_FORM

PLAIN_FORM = "application/x-www-form-urlencoded"


@pytest.mark.parametrize("path", ["{job}cancel", "{job}delete", "/upload/{id}", "/language", "/"])
def test_from_an_expired_form_the_switch_leads_to_a_page(submit, path):
    job, client = submit(), Client(enforce_csrf_checks=True)
    expired = client.post(path.format(job=job.get_absolute_url(), id=job.id))
    assert expired.status_code == 403
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', expired.text))
    page = client.post("/language", fields | {"language": "en"}, follow=True)
    assert page.status_code == 200
    assert '<html lang="en">' in page.text


def test_a_valid_form_is_not_submitted_by_the_switch(client):
    page = client.post("/", urlencode(REPORT_FORM | {"new_language": "en"}), PLAIN_FORM)
    assert '<html lang="en">' in page.text
    assert 'name="n_samples" value="1000"' in page.text
    assert not Job.objects.exists()
