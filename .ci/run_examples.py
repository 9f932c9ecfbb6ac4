"""Run every `sh` and `python` block of the manual. A page's blocks run in order, in a scratch folder of its own."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SET_UP = "python3 -m venv"  # the README's two set-up commands, which the rest of CI runs


def run_page(page: Path) -> str | None:
    """The failure, if any. Each Python block sees the names that the earlier ones made."""
    blocks = [block for block in BLOCK.findall(page.read_text(encoding="utf-8")) if SET_UP not in block[1]]
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "FRPBOND_DATA": str(Path(os.environ["FRPBOND_DATA"]).resolve()),
        "OPENBLAS_NUM_THREADS": "1",
    }
    script = ["import subprocess"]
    for language, code in blocks:
        shell = ["bash", "-euo", "pipefail", "-c", code]
        script.append(f"subprocess.run({shell!r}, check=True)" if language == "sh" else code)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("data", "scripts", "benchmarks"):
            shutil.copytree(ROOT / name, Path(folder, name))
        command = [sys.executable, "-c", "\n".join(script)]
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=1200
        )
    print(
        f"{page.relative_to(ROOT)}: {len(blocks)} examples {'FAILED' if result.returncode else 'ran'}",
        flush=True,
    )
    return f"{page}:\n{result.stdout[-2000:]}{result.stderr[-4000:]}" if result.returncode else None


if __name__ == "__main__":
    pages = [Path(name).resolve() for name in sys.argv[1:]] or [
        ROOT / "README.md",
        *ROOT.glob("docs/**/*.md"),
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [failure for failure in pool.map(run_page, pages) if failure]
    sys.exit("\n".join(failures) or None)
