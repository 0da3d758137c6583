"""How connections to Redis are secured. Left to itself, kombu accepts any certificate."""

import ssl
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from mldatagen_site import environment as env

_URL = f"{env.PREFIX}BROKER_URL"
_CA_FILE = f"{env.PREFIX}BROKER_CA_FILE"


def tls_options(broker_url: str) -> dict[str, object] | None:
    """Celery's `broker_use_ssl`: verify the certificate and the host name of a `rediss://` URL."""
    url, ca_file = urlsplit(broker_url), env.variable(_CA_FILE, None, _read_ca_file)
    # With any such option in the URL, kombu would drop all of those below.
    if any(name.startswith("ssl") for name, _ in parse_qsl(url.query)):
        env.stop(f"{_URL} takes no ssl options. Use rediss://, and {_CA_FILE} for a private CA.")
    if url.scheme != "rediss":
        if ca_file:
            env.stop(f"{_CA_FILE} is set, but {_URL} does not start with rediss://.")
        return None
    return {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True, "ssl_ca_certs": ca_file}


def _read_ca_file(text: str) -> str:
    path = Path(text).expanduser().absolute()
    try:
        ssl.create_default_context(cafile=path)
    except ssl.SSLError:
        env.stop(f"{_CA_FILE}: {path} holds no certificate in PEM format.")
    except OSError as error:
        env.stop(f"{_CA_FILE}: {path} cannot be read: {error.strerror}.")
    return str(path)
