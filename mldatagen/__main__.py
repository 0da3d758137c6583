"""The `mldatagen` command."""

import gc
import signal


def start() -> int:
    # Until a command runs there is nothing to clean up, so Ctrl-C may end the process quietly.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Imports create many lasting objects, so collecting garbage as often as usual slows the start.
    gc.set_threshold(100_000)
    from mldatagen.cli.main import main

    try:
        return main()
    finally:
        gc.freeze()  # Spares the interpreter a full collection as it exits.


if __name__ == "__main__":
    raise SystemExit(start())
