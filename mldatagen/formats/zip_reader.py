"""Opening a zip that a user gave us."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from mldatagen.problems import InputError, refusal

_SAFE_TO_INFLATE = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@contextmanager
def open_zip(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            # Only with these methods does zipfile bound what one read inflates.
            for member in archive.infolist():
                if member.compress_type not in _SAFE_TO_INFLATE or member.flag_bits & 1:
                    raise zipfile.BadZipFile
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, ValueError):
        raise refusal("damaged_file", format="zip") from None


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)
