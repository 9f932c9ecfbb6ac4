"""Time frpbond beside its peers and its release, and print Markdown tables. Needs Linux or macOS.

Every contender runs in a process of its own, with the same generated data and the same amount of work.
Beside the peers it has one thread, its time is the best of three in CPU seconds, and its error is the
mean over their seeds. Whole jobs and commands may use every core, and are timed by the clock.
"""

import argparse
import platform
import sys
from importlib.metadata import version
from pathlib import Path

from runner import Runner
from tables import Rows, Tables
from workloads import WORKLOADS

from frpbond import __version__

SCALING_NOTE = (
    "MB is the most that a fit allocates. The last five columns are times, as multiples of the plain fit's "
    "with 10 inputs on one thread. Threads is that fit with the default BLAS threads."
)


def print_table(rows: Rows) -> None:
    """Row by row, since a full run takes minutes."""
    header = next(rows)
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.split(":")[1].strip() for line in lines if "model name" in line), platform.machine())


def main() -> None:
    names = [*dict.fromkeys(workload.name for workload in WORKLOADS), "jobs", "commands", "scaling"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(names)}; by default all"
    )
    parser.add_argument("--peers", type=Path, default=Path("out/peers"), help="install_peers.sh's folder")
    parser.add_argument("--released", type=Path, metavar="FOLDER", help="a checkout to compare with")
    parser.add_argument("--ours-only", action="store_true", help="leave the peers out")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, once: shows only that it all runs")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(names):
        parser.error(f"there is no workload {min(unknown)}; choose from {', '.join(names)}")
    if args.released and not (args.released / "frpbond").is_dir():
        parser.error(f"--released needs a checkout of frpbond, and {args.released} is none")
    chosen, runner = args.workloads or names, Runner(args.peers, args.released, args.quick)

    tables = Tables(runner)
    if workloads := [workload for workload in WORKLOADS if workload.name in chosen]:
        print_table(tables.peers(workloads, not args.ours_only))
    if "jobs" in chosen:
        print_table(tables.jobs())
    if "commands" in chosen:
        print_table(tables.commands())
    if "scaling" in chosen:
        print_table(tables.scaling())
        print(SCALING_NOTE, end="\n\n")
    versions = {
        "frpbond": __version__,
        "numpy": version("numpy"),
        "scipy": version("scipy"),
    } | runner.versions
    print(f"Generated data{', quick sizes' if args.quick else ''}. {processor()}, ", end="")
    print(f"Python {platform.python_version()}, {', '.join(map(' '.join, versions.items()))}.")
    if not args.quick:
        print("\nMissed targets:", *tables.misses or ["none"], sep="\n- ")
    sys.exit(runner.failures > 0)


if __name__ == "__main__":
    main()
