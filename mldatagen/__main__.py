"""The `mldatagen` command."""

import gc


def start() -> int:
    # Imports create many lasting objects, so collecting garbage as often as usual slows the start.
    gc.set_threshold(100_000)
    from mldatagen.cli.main import main

    try:
        return main()
    finally:
        gc.freeze()  # Spares the interpreter a full collection as it exits.


if __name__ == "__main__":
    raise SystemExit(start())
