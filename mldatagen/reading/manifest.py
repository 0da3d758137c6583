"""Reading the parameters from `manifest.json`, alone or inside a zip."""

import json
from typing import IO

from mldatagen.data.file_names import MANIFEST_FILE
from mldatagen.inputs.typed_values import is_blank
from mldatagen.messages.problems import InputError, input_error
from mldatagen.reading.zip_file import open_zip, read_member
from mldatagen.support.types import Json

FORMAT_VERSION = 1


def read_manifest(file: IO[bytes], max_bytes: int = 2**31) -> Json:
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if not is_zip:
        return parse_manifest(file.read(max_bytes))
    with open_zip(file) as archive:
        members = archive.infolist()
        found = [each for each in members if each.filename.rpartition("/")[2] == MANIFEST_FILE]
        if len(found) != 1:
            raise input_error("not_a_manifest")
        if found[0].file_size > max_bytes:
            raise input_error("expands_too_far", limit=max_bytes // 10**6)
        return parse_manifest(read_member(archive, found[0].filename))


def parse_manifest(content: bytes) -> Json:
    """The manifest of one data set. Its parameters are not checked here."""
    try:
        manifest: Json = json.loads(content)
        if (version := int(manifest["format_version"])) > FORMAT_VERSION:
            raise input_error("newer_manifest", value=version)
        if "sweep" in manifest:
            raise input_error("sweep_manifest")
        manifest["parameters"] = {**manifest["parameters"]}
        manifest["output"] = {**manifest.get("output", {})}
    except InputError:
        raise
    except (KeyError, OverflowError, RecursionError, TypeError, ValueError):
        raise input_error("not_a_manifest") from None
    if is_blank(manifest["parameters"].get("seed")):
        raise input_error("not_a_manifest")
    return manifest
