"""Reads the configuration from environment variables, and says what is wrong with it."""

import difflib
import os
import re
import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TypeVar
from urllib.parse import urlsplit

from filelock import FileLock

from mldatagen.inputs import typed_values as typed
from mldatagen.inputs.rules import Count
from mldatagen.messages.problems import InputError

Value = TypeVar("Value")

PREFIX = "MLDATAGEN_"

known_variables = {f"{PREFIX}REFERENCE_DATA"}


def stop(message: str) -> NoReturn:
    print(f"mldatagen: {message}", file=sys.stderr)
    raise SystemExit(2)


def variable(name: str, default: Value, read: Callable[[str], Value]) -> Value:
    known_variables.add(name)
    text = os.environ.get(name, "").strip()
    try:
        return read(text) if text else default
    except InputError as error:
        stop(f"{name}: {error}")
    except ValueError:
        # The value stays out of the message: a URL may hold a password.
        stop(f"{name} cannot be read; docs/configuration.md gives its form.")


def count(name: str, default: int, least: int = 1) -> int:
    return variable(PREFIX + name, default, Count(least, 10**15).read)


def switch(name: str) -> bool:
    return variable(PREFIX + name, False, typed.read_switch)


def read_hosts(text: str) -> list[str]:
    hosts = text.replace(",", " ").split()
    if any("/" in host or re.search(r":\d+$", host) for host in hosts):
        stop(f"{PREFIX}ALLOWED_HOSTS takes names alone, with no scheme or port: lab.example.org")
    return hosts


def url_reader(read: Callable[[str], Value], *schemes: str) -> Callable[[str], Value]:
    def read_url(text: str) -> Value:
        url = urlsplit(text)
        if url.scheme not in schemes or url.port == 0 or "://" not in text:
            raise ValueError
        return read(text)

    return read_url


def warn_of_unknown_variables() -> None:
    for name in os.environ.keys() - known_variables:
        if name.startswith(PREFIX):
            [nearest] = difflib.get_close_matches(name, known_variables, n=1, cutoff=0)
            print(f"mldatagen: {name} is not a setting. Did you mean {nearest}?", file=sys.stderr)


def writable_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        stop(f"The data folder {path} cannot be made: {error.strerror}.")
    if not os.access(path, os.W_OK):
        stop(f"The data folder {path} is not writable.")
    return path


def kept_secret(path: Path) -> str:
    """The secret in `path`, made on first use. Of processes that start together, one wins."""
    with FileLock(path.with_suffix(".lock")):
        with suppress(FileNotFoundError):
            if secret := path.read_text().strip():
                return secret
        path.touch(mode=0o600)
        path.write_text(secret := secrets.token_urlsafe(50))
        return secret
