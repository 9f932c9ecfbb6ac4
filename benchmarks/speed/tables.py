"""The benchmark's tables, a row at a time. Each notes the targets that it misses."""

from collections.abc import Iterator

from runner import Outcome, Runner
from workloads import (
    COMMANDS,
    ERROR_ALLOWANCE,
    JOBS,
    KEEP,
    MAX_GROWTH,
    MAX_THREAD_COST,
    SCALING,
    Workload,
)

Rows = Iterator[list[str]]


class Tables:
    def __init__(self, runner: Runner) -> None:
        self.runner, self.quick = runner, runner.quick
        self.misses: list[str] = []

    def peers(self, workloads: list[Workload], with_peers: bool) -> Rows:
        yield ["Workload", "frpbond, s", "Peer", "Its time / ours", "RMSE, ours/its"]
        for workload in workloads:
            sizes = workload.sizes | (workload.quick if self.quick else {})
            title, ours = workload.title.format(**sizes), self.runner.run(workload.ours, sizes)
            peers = workload.peers if with_peers else ()
            if workload.keep and self.runner.released:  # shown only as a miss
                self._ratio(
                    f"{title}, against the release",
                    self.runner.run(workload.ours, sizes, "released"),
                    ours,
                    KEEP,
                )
            lead = [title, _seconds(ours)]
            if not peers:
                yield [*lead, "", "", _errors(ours)]
            for peer in peers:
                theirs = self.runner.run(peer.function, sizes, "peer")
                ratio = self._ratio(f"{title}, against {peer.label}", theirs, ours, peer.target)
                yield [*lead, peer.label, ratio, _errors(ours, theirs)]
                lead = ["", ""]

    def jobs(self) -> Rows:
        yield ["Job", "Seconds", "Released", "Its time / ours"]
        for job in JOBS:
            sizes = job.sizes | (job.quick if self.quick else {})
            title, ours = job.title.format(**sizes), self.runner.run(job.function, sizes, one_core=False)
            if self.runner.released:
                theirs = self.runner.run(job.function, sizes, "released", one_core=False)
                yield [title, _seconds(ours), _seconds(theirs), self._ratio(title, theirs, ours, job.target)]
            else:
                yield [title, _seconds(ours), "", ""]

    def commands(self) -> Rows:
        yield ["Job", "Rows", "Command, s", "Python, s", "Peak MB"]
        for command in COMMANDS:
            if self.quick and command.name in ("paper", "audit"):  # they have no quick size
                continue
            counts = command.rows[:1] if self.quick else command.rows
            shell, python = (
                [
                    self.runner.run(f"commands.{way}", {"name": command.name, "rows": n}, one_core=False)
                    for n in counts
                ]
                for way in ("at_the_shell", "in_python")
            )
            if not shell[-1].get("seconds", 0) <= command.max_seconds:
                self.misses.append(
                    f"{command.name} took {_seconds(shell[-1])} s, not {command.max_seconds:g}"
                )
            if not shell[-1].get("megabytes", 0) <= command.max_megabytes:
                self.misses.append(f"{command.name} took over {command.max_megabytes:,} MB")
            sizes = "; ".join(f"{n:,}" for n in counts if n)
            times = ["; ".join(map(_seconds, outcomes)).strip("; ") for outcomes in (shell, python)]
            yield [f"`{command.name}`", sizes, *times, f"{shell[-1].get('megabytes', 0):.0f}"]

    def scaling(self) -> Rows:
        shapes = ["Ties", "Skewed", "50 inputs", "Two layers"]
        yield ["Estimator", "Rows", "CPU s", "MB", "10× rows: time", "10× rows: memory", *shapes, "Threads"]
        for name, (settings, rows) in SCALING.items():
            if self.quick:
                rows, settings = (
                    40,
                    settings | {key: 1 for key in ("epochs", "generations") if key in settings},
                )
            sizes = {"name": name, "settings": settings, "rows": rows}
            found = self.runner.run("scaling.grow", sizes)
            one, default = (self.runner.run("scaling.wait", sizes, one_core=alone) for alone in (True, False))
            if any("absent" in outcome for outcome in (found, one, default)):
                continue
            growth, threads = (
                [found["time_growth"], found["memory_growth"]],
                default["seconds"] / one["seconds"],
            )
            if max(growth) > MAX_GROWTH:
                self.misses.append(f"{name} costs {max(growth):.1f} times as much on ten times the rows")
            if threads > MAX_THREAD_COST:
                self.misses.append(f"{name} takes {threads:.2f} times as long with the default threads")
            others = [f"{found[shape]:.1f}" if shape in found else "" for shape in shapes]
            base = [name, f"{rows:,}", _seconds(found), f"{found['allocated']:.1f}"]
            yield [*base, *(f"{times:.1f}" for times in growth), *others, f"{threads:.2f}"]

    def _ratio(self, title: str, theirs: Outcome, ours: Outcome, target: float | None) -> str:
        if absent := theirs.get("absent") or ours.get("absent"):
            return absent
        times = theirs["seconds"] / ours["seconds"]
        if target and times < target:
            self.misses.append(f"{title}: a ratio of {times:.2f}, not {target:g}")
        if target and "error" in ours and not ours["error"] <= ERROR_ALLOWANCE * theirs["error"]:
            self.misses.append(f"{title}: an error of {ours['error']:.3f}, not {theirs['error']:.3f}")
        return f"{times:.2f}"


def _seconds(outcome: Outcome) -> str:
    return f"{outcome['seconds']:.3g}" if "seconds" in outcome else outcome.get("absent", "")


def _errors(*outcomes: Outcome) -> str:
    return "/".join(f"{outcome['error']:.3f}" for outcome in outcomes if "error" in outcome)
