"""The same as `skyenv train`."""

import sys

from skyagents.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
