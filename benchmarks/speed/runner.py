"""Start each contender in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

Outcome = dict[str, Any]  # a measurement with "megabytes"; or "absent": "missing" or "failed"

THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
ONE_THREAD = dict.fromkeys(THREADS, "1") | {
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1",
    "JAX_PLATFORMS": "cpu",
}


class Runner:
    """This process imports no NumPy, since a child's peak memory starts at its parent's."""

    def __init__(self, peers: Path, released: Path | None, quick: bool) -> None:
        self.peers_python, self.released, self.quick = peers.resolve() / "bin" / "python", released, quick
        self.failures = 0
        self.versions: dict[str, str] = {}

    def run(self, function: str, sizes: dict[str, Any], side: str = "ours", one_core: bool = True) -> Outcome:
        """`side` is "ours", "released", or "peer" for the peers' environment."""
        if side == "peer" and not self.peers_python.exists():
            return {"absent": "missing"}
        environment = {name: value for name, value in os.environ.items() if name not in THREADS}
        if side == "released":
            environment["PYTHONPATH"] = str(self.released.resolve())
        package = Path(find_spec("frpbond").origin).parent
        job = {"function": function, "sizes": sizes, "quick": self.quick, "one_core": one_core}
        python = self.peers_python if side == "peer" else sys.executable
        command = [python, Path(__file__).resolve().with_name("worker.py"), json.dumps(job), package.parent]
        with tempfile.TemporaryDirectory() as folder:  # some peers leave files where they run
            environment |= ONE_THREAD if one_core else {}
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            print(f"{function} {sizes} failed:\n{done.stderr}", file=sys.stderr)
            self.failures += 1
            return {"absent": "failed"}
        outcome = json.loads(done.stdout.splitlines()[-1])
        if "absent" in outcome and side != "peer":  # only a peer may be missing
            print(f"{function} failed: it lacks {outcome['lacks']}", file=sys.stderr)
            self.failures += 1
            return {"absent": "failed"}
        self.versions |= outcome.get("versions", {})
        return outcome
