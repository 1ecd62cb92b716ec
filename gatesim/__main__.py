"""The entry point of `gatesim` and `python -m gatesim`."""

import gc
import signal


def main() -> None:
    # Imports and circuits make many objects and little garbage. Collecting seldom, and not at all
    # on the way out, saves a fifth of a short run.
    gc.set_threshold(200_000)
    from gatesim.cli.main import cli
    from gatesim.cli.streams import prepare_streams

    prepare_streams()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that drafts are removed.
    try:
        # click would expand every argument, and take the formula `~a` for a home folder.
        cli(prog_name="gatesim", windows_expand_args=False)
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
