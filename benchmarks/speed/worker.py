"""Run one contender, which runner.py describes in JSON, and print its measurement as JSON."""

import json
import os
import resource
import sys
from importlib import import_module

import timing

job = json.loads(sys.argv[1])
sys.path.append(sys.argv[2])  # last, so that the peers get frpbond from there and nothing else
if job["one_core"] and hasattr(os, "sched_setaffinity"):  # whatever threads a peer starts
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
if job["quick"]:
    timing.SEEDS, timing.MIN_SECONDS = range(1), 0.0

module, name = job["function"].split(".")
contender = getattr(import_module(f"contenders.{module}"), name)
try:
    outcome = contender(**job["sizes"])
except (ModuleNotFoundError, timing.Missing) as error:
    outcome = {"absent": "missing", "lacks": str(error)}
else:
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    outcome["megabytes"] = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
print(json.dumps(outcome))
