"""Telling a file's format from its first bytes, and unpacking a compressed file."""

import bz2
import io
import lzma
import re
from collections.abc import Callable
from typing import IO, Any

from isal import igzip
from isal.igzip_lib import IsalError

from mldatagen.messages.problems import input_error
from mldatagen.reading.sources import Limits, Source

HEAD_BYTES = 1 << 16

_DECOMPRESSORS: dict[bytes, tuple[str, Callable[[IO[bytes]], Any]]] = {
    b"\x1f\x8b": ("gzip", igzip.open),
    b"BZh91AY": ("bzip2", bz2.open),
    **{b"BZh%d1AY" % level: ("bzip2", bz2.open) for level in range(1, 9)},
    b"\xfd7zXZ\0": ("xz", lzma.open),
}
_DAMAGE: tuple[Any, ...] = (EOFError, OSError, IsalError, lzma.LZMAError)
# Files that people often give by mistake: a pattern for their start, a problem's code, and a name.
_UNREADABLE = [
    (rb"Rar!\x1a", "other_archive", "RAR"),
    (rb"7z\xbc\xaf", "other_archive", "7z"),
    (rb"\x28\xb5\x2f\xfd", "other_archive", "Zstandard"),
    (rb".{257}ustar", "other_archive", "tar"),
    (rb"\xd0\xcf\x11\xe0", "other_format", "Excel"),
    (rb"%PDF-", "other_format", "PDF"),
    (rb"\x80[\x02-\x05]", "other_format", "pickle"),
    (rb"\x93NUMPY", "other_format", "NumPy (.npy)"),
    (rb"RD[XA][23]\n", "other_format", "R (.RData)"),
    (rb"\s*(\[\s*)?\{\s*\"", "other_format", "JSON"),
    (rb"(?i)\s*<(!doctype html|html)", "web_page", ""),
    (rb"version https://git-lfs", "lfs_pointer", ""),
    (rb"(\xef\xbb\xbf)?\s*<(\?xml|labels)", "xml_as_data", ""),
]
COMPRESSED_SUFFIX = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)


def unpacked(source: Source, limits: Limits) -> Source:
    head = source.read(8)
    for signature, (name, open_stream) in _DECOMPRESSORS.items():
        if head.startswith(signature):
            content = io.BytesIO()
            try:
                with source.open() as file, open_stream(file) as stream:
                    while content.write(stream.read(1 << 22)):
                        limits.check_bytes(content.tell())
            except _DAMAGE:
                raise input_error("damaged_file", format=name) from None
            return Source(COMPRESSED_SUFFIX.sub("", source.name), content.getvalue())
    return source


def refuse_other_formats(head: bytes) -> None:
    for pattern, code, name in _UNREADABLE:
        if re.match(pattern, head, re.DOTALL):
            raise input_error(code, format=name)
