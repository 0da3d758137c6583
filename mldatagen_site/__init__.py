"""The Django project: settings, and the ways to run the site."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mldatagen_site.settings")
