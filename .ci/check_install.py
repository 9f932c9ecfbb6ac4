"""Run the README's first command on a clean copy, and check that it prints what the README shows."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

readme = (ROOT / "README.md").read_text(encoding="utf-8")
command, shown = (re.findall(rf"```{kind}\n(.*?)```", readme, re.DOTALL)[0] for kind in ("sh", "text"))
with tempfile.TemporaryDirectory() as folder:
    generated = shutil.ignore_patterns(".*", "*.egg-info", "build", "out", "__pycache__")
    shutil.copytree(ROOT, folder, ignore=generated, dirs_exist_ok=True)
    shell = ["env", "-u", "FRPBOND_DATA", "bash", "-c", command]
    printed = subprocess.run(shell, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
if missing := [line for line in shown.splitlines() if line != "..." and line not in printed.splitlines()]:
    raise SystemExit("The README shows lines that its command does not print:\n" + "\n".join(missing))
print("The README's first command installs, and prints what the README shows.")
