"""Who is asking. There are no accounts: a random cookie tells browsers apart."""

import hashlib
import ipaddress
import secrets
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from generator.middleware import View

COOKIE = "mldatagen_browser"
_COOKIE_SECONDS = 400 * 24 * 3600  # The most that browsers allow; each visit renews it.


@dataclass(frozen=True)
class Visitor:
    owner: str
    client: str


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _network(request: HttpRequest) -> str:
    """Each trusted proxy adds one address to X-Forwarded-For; a client can forge the rest."""
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    address = [*forwarded, request.META.get("REMOTE_ADDR", "")][-1 - settings.PROXIES :][0]
    with suppress(ValueError):
        if not ipaddress.IPv6Address(address).ipv4_mapped:
            return str(ipaddress.IPv6Network((address, 64), strict=False))  # One subscriber's.
    return str(address)


def visitor_of(request: HttpRequest) -> Visitor:
    client = salted_hmac("client", _network(request), algorithm="sha256")
    return Visitor(sha256(request.COOKIES[COOKIE]), client.hexdigest())


def remember_browser(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        token = request.COOKIES[COOKIE] = request.COOKIES.get(COOKIE) or secrets.token_hex(16)
        response = view(request)
        if response.get("Content-Type", "").startswith("text/html"):
            secure = settings.HTTPS
            response.set_cookie(
                COOKIE, token, _COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax"
            )
        return response

    return middleware
