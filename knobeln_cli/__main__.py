"""The entry point."""

import gc
import os
import sys


def main() -> None:
    # Start-up is most of what a short command takes. Nothing here multiplies matrices or makes much garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    try:
        from .main import run  # late, so that Ctrl-C during start-up is quiet too

        code = run()
    except KeyboardInterrupt:
        code = 130
    gc.freeze()  # spares the collections at exit
    sys.exit(code)


if __name__ == "__main__":
    main()
