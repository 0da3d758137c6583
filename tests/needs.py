"""What some tests need from the machine. Where it is missing they skip, except in CI."""

import importlib
import importlib.util
import os
import shutil
import sys
from pathlib import Path

import pytest


def _found(thing, description):
    if not thing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {description}")
    return thing


def program(*names):
    paths = filter(None, map(shutil.which, names))
    return _found(next(paths, None), f"{names[0]} on the PATH")


def reference_data(relative_path):
    folder = _found(os.environ.get("MLDATAGEN_REFERENCE_DATA"), "MLDATAGEN_REFERENCE_DATA")
    return Path(folder, relative_path)


def weka_command():
    jar = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
    _found(jar.exists(), "Weka: install Debian's weka, or set WEKA_JAR")
    return [program("java"), "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-cp", str(jar)]


def axe_core():
    script = Path(os.environ.get("AXE_CORE", "/opt/axe-core/node_modules/axe-core/axe.min.js"))
    _found(script.exists(), "axe-core: install it with npm, and set AXE_CORE to its axe.min.js")
    return script


def h5py():
    if sys.version_info >= (3, 15) and not importlib.util.find_spec("h5py"):
        pytest.skip("h5py has no wheel for this Python")
    return importlib.import_module("h5py")
