"""Write each paper's published values beside ours, with verdicts, and redraw its figures."""

import argparse
import os
import sys
from dataclasses import asdict, astuple, fields
from importlib import import_module
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small; set before NumPy loads

from benchmarks.papers.ledger import Entry, Ledger
from frpbond.cli.terminal import format_table
from frpbond.errors import InputError
from frpbond.tables.writer import write_table

PAPERS = ("sheet", "masonry", "bar", "durability", "shear")
MODES = {
    "full": "Repeated runs show their median, and their quartiles in brackets.",
    "quick": "Quick mode: few, shortened runs, which show that the procedures work. Quote none of their scores.",
    "printed": "Only what follows from printed numbers.",
}


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("paper", nargs="?", choices=[*PAPERS, "all"], default="all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", dest="mode", action="store_const", const="quick", help="few, shortened runs")
    mode.add_argument(
        "--printed",
        dest="mode",
        action="store_const",
        const="printed",
        help="no runs, so no databases needed",
    )
    parser.add_argument("-o", "--output", type=Path, help="folder (default: out/papers, or out/papers-MODE)")
    parser.set_defaults(mode="full")
    return parser.parse_args(arguments)


def benchmark(paper: str, mode: str, folder: Path) -> Ledger:
    ledger = Ledger()
    import_module(f"benchmarks.papers.printed.{paper}").check(ledger)
    if mode != "printed":
        import_module(f"benchmarks.papers.rerun.{paper}").run(ledger, folder, quick=mode == "quick")
    return ledger


def main(arguments: list[str] | None = None) -> int:
    args = parse(arguments)
    # A short run must not replace the results of a long one.
    folder = args.output or Path("out", "papers" if args.mode == "full" else f"papers-{args.mode}")
    folder.mkdir(parents=True, exist_ok=True)
    header, verdicts = [field.name for field in fields(Entry)], []
    for paper in PAPERS if args.paper == "all" else [args.paper]:
        try:
            ledger = benchmark(paper, args.mode, folder)
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
        entries = ledger.in_order()
        write_table(
            folder / f"{paper}.csv", {name: [asdict(entry)[name] for entry in entries] for name in header}
        )
        print(f"{paper}\n{format_table(header, map(astuple, entries), '<' * len(header))}\n", flush=True)
        for table, counts in ledger.summary().items():
            verdicts.append(
                (paper, table, ", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
            )
    print(format_table(["paper", "table", "verdicts"], verdicts, "<<<"))
    print(
        f"\n{MODES[args.mode]}\n`ours` follows the paper's protocol; `unseen` holds out whole series. See {folder}."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
