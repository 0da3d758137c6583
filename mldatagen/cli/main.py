"""Parses the command line, and turns every expected failure into one line."""

import argparse
import re
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from mldatagen import __version__
from mldatagen.cli import describe, evaluate, generate, reproduce, sweep
from mldatagen.problems import InputError

BAD_INPUT = 2
FAILED = 1
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"mldatagen: {' '.join(message.split())} (see {self.prog} --help)\n")

    def option_names(self) -> dict[str, str]:
        return {a.dest: a.option_strings[0] for a in self._actions if a.option_strings}


def _fail(message: str, code: int) -> int:
    print("mldatagen:", re.sub(r"\s+", " ", message), file=sys.stderr)
    return code


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="mldatagen", description="Synthetic multi-label data sets.")
    parser.add_argument("--version", action="version", version=f"mldatagen {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for module in (generate, sweep, describe, evaluate, reproduce):
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=module.__doc__,
            description=module.__doc__,
            epilog=module.EXAMPLES,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    # So that a terminated run also removes its partial file.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options.run(options)
    except InputError as error:
        return _fail(error.describe(commands.choices[options.command].option_names()), BAD_INPUT)
    except FileExistsError as error:
        return _fail(f"{error.filename} already exists; add --force to replace it.", BAD_INPUT)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        return _fail(f"{error.filename2 or error.filename}: {error.strerror}.", BAD_INPUT)
    except BrokenPipeError:  # As when `head` has read enough.
        return FAILED
    except OSError as error:
        return _fail(f"{error.strerror or error}.", FAILED)
    except MemoryError:
        return _fail("There is not enough memory for this.", FAILED)
    except KeyboardInterrupt:
        return _fail("Interrupted.", INTERRUPTED)
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    return 0
