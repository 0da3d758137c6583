from django.core.wsgi import get_wsgi_application

import mldatagen_site.celery  # noqa: F401  So that submitting a job wakes this site's workers.

application = get_wsgi_application()
