"""`frpbond audit`."""

import argparse

from frpbond.audit import TOPICS, run_topic
from frpbond.cli.terminal import format_table

EXAMPLE = "frpbond audit"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=TOPICS, help="run one topic")


def run(args: argparse.Namespace) -> None:
    verdicts = []
    for topic in [args.only] if args.only else TOPICS:
        checks = list(run_topic(topic))
        rows = [
            (c.name, f"{c.deviation:.1e}", f"{c.tolerance:.0e}", "ok" if c.passed else "FAILED")
            for c in checks
        ]
        print(format_table((TOPICS[topic], "deviation", "allowed", ""), rows, "<>><"), end="\n\n", flush=True)
        verdicts += [check.passed for check in checks]
    print(f"Of {len(verdicts)} checks, {sum(verdicts)} passed and {verdicts.count(False)} failed.")
    if not all(verdicts):
        raise SystemExit(1)
