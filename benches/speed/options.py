"""The command line."""

import argparse
import math
from pathlib import Path

from benches import speed
from benches.speed.features import FEATURES
from benches.speed.interfaces import INTERFACES


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"there is no {text}")
    return Path(text).resolve()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m benches.speed", description=speed.__doc__)
    add = parser.add_argument
    add("tree", metavar="TREE", type=existing, help="the source; it is only read")
    add("--fathom", type=existing, default="target/release/fathom", help="the program")
    index = parser.add_mutually_exclusive_group().add_argument
    index("--data", type=existing, help="an index of the tree, to save making one")
    index("--server", metavar="URL", help="a running server of the tree, such as one on a cluster")
    add("--seed", type=int, default=1, help="chooses the inputs")
    add("--count", type=positive, default=20, help="how many inputs a row has; 20 unless given")
    add(
        "--seconds",
        type=lambda text: float(text) or math.inf,
        default=2,
        help="end a row early when its answers have taken this long; 2 unless given, 0 for never",
    )
    names = [feature.name for feature in FEATURES]
    listed = f"only these, or with no name none: {', '.join(names)}"
    add("--features", nargs="*", choices=names, default=names, metavar="NAME", help=listed)
    add("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES, help="only these")

    peers = parser.add_argument_group("peers").add_argument
    peers("--rg", default="rg", metavar="PROGRAM", help="ripgrep, if it is not on the PATH")
    peers("--tgrep", type=existing, metavar="PROGRAM")
    peers("--zoekt", type=existing, metavar="FOLDER", help="has zoekt-index and zoekt-webserver")
    peers(
        "--peer-indexes",
        type=lambda text: Path(text).resolve(),
        metavar="FOLDER",
        help="keep their indexes of this tree here, and use those that are here",
    )
    peers("--peer-count", type=positive, default=40, help="queries of a kind; 40 unless given")
    return parser.parse_args()
