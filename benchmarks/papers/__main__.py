"""Check each paper's printed numbers against each other, and run `frpbond paper` on its substitute tests."""

import argparse
import os
import sys
from dataclasses import asdict, astuple, fields
from importlib import import_module
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small; set before NumPy loads

from benchmarks.papers import real_transfer
from benchmarks.papers.ledger import Entry, Ledger
from frpbond.cli.main import main as frpbond
from frpbond.cli.terminal import format_table
from frpbond.tables.writer import write_table
from frpbond.workflows.papers.whole import PAPERS

MODES = {
    "full": "full-size runs",
    "quick": "few, shortened runs",
    "printed": "no runs, so no databases are needed",
}


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("paper", nargs="?", choices=[*PAPERS, "all"], default="all")
    modes = parser.add_mutually_exclusive_group()
    for mode, meaning in MODES.items():
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=meaning)
    parser.add_argument("-o", "--output", type=Path, help="folder (default: out/papers, or out/papers-MODE)")
    parser.set_defaults(mode="default")
    return parser.parse_args(arguments)


def check_printed(paper: str) -> Ledger:
    ledger = Ledger()
    import_module(f"benchmarks.papers.printed.{paper}").check(ledger)
    return ledger


def report(paper: str, ledger: Ledger, folder: Path) -> None:
    header, entries = [field.name for field in fields(Entry)], ledger.in_order()
    write_table(
        folder / f"{paper}.csv", {name: [asdict(entry)[name] for entry in entries] for name in header}
    )
    print(f"\n{paper}\n{format_table(header, map(astuple, entries), '<' * len(header))}\n", flush=True)


def main(arguments: list[str] | None = None) -> int:
    args = parse(arguments)
    # A short run must not replace the results of a long one.
    folder = args.output or Path("out", "papers" if args.mode == "default" else f"papers-{args.mode}")
    folder.mkdir(parents=True, exist_ok=True)
    verdicts = []
    for paper in PAPERS if args.paper == "all" else [args.paper]:
        ledger = check_printed(paper)
        if args.mode != "printed":
            size = [f"--{args.mode}"] if args.mode in MODES else []
            if status := frpbond(["paper", paper, "-o", str(folder), *size]):
                return status
            if paper == "durability":
                real_transfer.run(ledger, args.mode)
        report(paper, ledger, folder)
        for table, counts in ledger.summary().items():
            verdicts.append((paper, table, ", ".join(f"{n} {verdict}" for verdict, n in counts.items())))
    print(f"{format_table(['paper', 'table', 'verdicts'], verdicts, '<<<')}\n\nSee {folder}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
