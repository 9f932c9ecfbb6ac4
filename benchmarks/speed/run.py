"""Time frpbond beside its peers, and print Markdown tables. Needs Linux or macOS.

Every contender runs in a process of its own, on one thread, with the same generated data and the same
amount of work. Its time is the best of three in CPU seconds, and its error the mean over their seeds.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from workloads import MAX_GROWTH, SCALING, WORKLOADS, Peer, Sizes, Workload

Outcome = dict[str, Any]  # a measurement with "megabytes"; or "absent": "missing" or "failed"

ERROR_ALLOWANCE = 1.02
ONE_THREAD = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1",
    "JAX_PLATFORMS": "cpu",
    "JAX_ENABLE_X64": "1",
}


class Runner:
    """Starts the workers. This process imports no NumPy, since a child's peak memory starts at its parent's."""

    def __init__(self, peers: Path, quick: bool) -> None:
        self.peers_python, self.quick = peers.resolve() / "bin" / "python", quick
        self.failures = 0
        self.versions: dict[str, str] = {}

    def run(self, function: str, sizes: Sizes, installed: bool = False) -> Outcome:
        if installed and not self.peers_python.exists():
            return {"absent": "missing"}
        package = Path(find_spec("frpbond").origin).parent
        job = {"function": function, "sizes": sizes, "quick": self.quick, "path": str(package.parent)}
        python = self.peers_python if installed else sys.executable
        command = [python, Path(__file__).resolve().with_name("worker.py"), json.dumps(job)]
        with tempfile.TemporaryDirectory() as folder:  # some peers leave files where they run
            done = subprocess.run(
                command, cwd=folder, env=os.environ | ONE_THREAD, capture_output=True, text=True
            )
        if done.returncode:
            print(f"{function} failed:\n{done.stderr}", file=sys.stderr)
            self.failures += 1
            return {"absent": "failed"}
        outcome = json.loads(done.stdout.splitlines()[-1])
        if "absent" in outcome and not installed:  # only a peer may be missing
            print(f"{function} failed: it lacks {outcome['lacks']}", file=sys.stderr)
            self.failures += 1
            return {"absent": "failed"}
        self.versions |= outcome.get("versions", {})
        return outcome


def comparison_rows(workloads: list[Workload], runner: Runner, with_peers: bool) -> Iterator[list[str]]:
    yield ["Workload", "Contender", "CPU s", "Its time / ours", "Target", "Error", "Peak MB", "Verdict"]
    for workload in workloads:
        sizes = workload.sizes | (workload.quick if runner.quick else {})
        title = workload.title.format(**sizes) + (f" (error: {workload.error})" if workload.error else "")
        ours, limit = runner.run(workload.ours, sizes), workload.max_megabytes
        verdict = ours.get("absent", "")
        if limit and not verdict and not runner.quick:
            verdict = "met" if ours["megabytes"] < limit else "missed"
        seconds, error, memory = _figures(ours)
        yield [title, "frpbond", seconds, "", f"under {limit:,} MB" if limit else "", error, memory, verdict]
        for peer in workload.peers if with_peers else ():
            yield _peer_row(peer, runner.run(peer.function, sizes, peer.installed), ours, runner.quick)


def _peer_row(peer: Peer, theirs: Outcome, ours: Outcome, quick: bool) -> list[str]:
    ratio, verdict = "", theirs.get("absent", "")
    if "absent" not in ours and not verdict:
        times = theirs["seconds"] / ours["seconds"]
        ratio = f"{times:.2f}"
        if peer.target and not quick:
            worse = "error" in ours and not ours["error"] <= ERROR_ALLOWANCE * theirs["error"]
            misses = ["time"] * (times < peer.target) + ["error"] * worse
            verdict = f"missed: {', '.join(misses)}" if misses else "met"
    seconds, error, memory = _figures(theirs)
    return ["", peer.label, seconds, ratio, f"{peer.target:g}" if peer.target else "", error, memory, verdict]


def _figures(outcome: Outcome) -> list[str]:
    formats = {"seconds": ".3g", "error": ".3f", "megabytes": ".0f"}
    return [format(outcome[name], style) if name in outcome else "" for name, style in formats.items()]


def scaling_rows(runner: Runner) -> Iterator[list[str]]:
    shapes = ["Ties", "Skewed", "50 inputs", "Two layers"]
    yield ["Estimator", "Rows", "CPU s", "MB", "10× rows: time", "10× rows: memory", "Verdict", *shapes]
    for name, (settings, rows) in SCALING.items():
        if runner.quick:
            rows, settings = 40, settings | {key: 1 for key in ("epochs", "generations") if key in settings}
        found = runner.run("scaling.grow", {"name": name, "settings": settings, "rows": rows})
        if "absent" in found:
            yield [name, *[""] * 5, found["absent"], *[""] * len(shapes)]
            continue
        growth = [found["time_growth"], found["memory_growth"]]
        verdict = "" if runner.quick else "met" if max(growth) <= MAX_GROWTH else "missed"
        base = [name, f"{rows:,}", f"{found['seconds']:.3g}", f"{found['allocated']:.1f}"]
        others = [f"{found[shape]:.1f}" if shape in found else "" for shape in shapes]
        yield [*base, *(f"{times:.1f}" for times in growth), verdict, *others]


def print_table(rows: Iterator[Sequence[str]], note: str) -> None:
    """Row by row, since a full run takes minutes."""
    header = next(rows)
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print(f"\n{note}\n")


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.split(":")[1].strip() for line in lines if "model name" in line), platform.machine())


def main() -> None:
    names = [*dict.fromkeys(workload.name for workload in WORKLOADS), "scaling"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(names)}; by default all"
    )
    parser.add_argument("--peers", type=Path, default=Path("out/peers"), help="install_peers.sh's folder")
    parser.add_argument("--ours-only", action="store_true", help="leave the peers out")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, once: shows only that it all runs")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(names):
        parser.error(f"there is no workload {min(unknown)}; choose from {', '.join(names)}")
    chosen, runner = args.workloads or names, Runner(args.peers, args.quick)

    if workloads := [workload for workload in WORKLOADS if workload.name in chosen]:
        print_table(
            comparison_rows(workloads, runner, not args.ours_only),
            "A target is met if the time ratio reaches it, with our error at most 2% above the peer's. "
            "Peak MB is that of the whole process, with its libraries.",
        )
    if "scaling" in chosen:
        print_table(
            scaling_rows(runner),
            f"MB is the most that a fit allocates. Ten times the rows may cost {MAX_GROWTH} times as much. "
            "The last four columns are times, as multiples of the plain fit's with 10 inputs.",
        )
    versions = {name: version(name) for name in ("frpbond", "numpy", "scipy")} | runner.versions
    print(f"Generated data{', quick sizes' if args.quick else ''}. {processor()}, one thread, ", end="")
    print(f"Python {platform.python_version()}, {', '.join(map(' '.join, versions.items()))}.")
    sys.exit(runner.failures > 0)


if __name__ == "__main__":
    main()
