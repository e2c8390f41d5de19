"""Fathom beside ripgrep, tgrep and Zoekt, on the same queries in turn."""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path

from benches.common.files import preload
from benches.common.table import figure, table
from benches.speed.draw import Draw
from benches.speed.peers import fathom, tgrep, zoekt
from benches.speed.peers.contender import Contender, grep_like
from benches.speed.peers.queries import KINDS
from benches.speed.peers.race import HEAD, Race
from benches.speed.site import Site
from benches.speed.tree import Tree


def compare(tree: Tree, site: Site, options: argparse.Namespace) -> list[tuple[str, str]]:
    """Prints the tables. Gives the queries for which Fathom lacks files that ripgrep finds."""
    ripgrep = grep_like("ripgrep", [options.rg, "--no-config"], tree.root)
    contenders: list[Contender] = [*fathom.contenders(site), ripgrep]
    costs = {"Fathom": site.index_cost}
    with contextlib.ExitStack() as stack:
        indexes = options.peer_indexes or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, peer, program in ("tgrep", tgrep, options.tgrep), ("Zoekt", zoekt, options.zoekt):
            if program:
                costs[name] = peer.index(program, tree.root, indexes)
                preload(indexes / name.lower())
                contenders += stack.enter_context(peer.served(program, tree.root, indexes))
        races = []
        for kind in KINDS:
            print(kind.name, file=sys.stderr)
            draw = Draw(tree, site, f"{options.seed} peers {kind.name}")
            races.append(Race(kind, contenders, ripgrep))
            races[-1].run(draw, options.peer_count)

    known = {name: cost for name, cost in costs.items() if cost}
    rows = ([name, figure(it.cpu_seconds), figure(it.mebibytes)] for name, it in known.items())
    table(["Index", "CPU, s", "MiB on disk"], rows)
    table(HEAD, (row for race in races for row in race.rows()), labels=3)
    return [fault for race in races for fault in race.faults()]
