"""The entry point."""

import sys


def main() -> None:
    try:
        from .main import run  # late, so that Ctrl-C during start-up is quiet too

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
