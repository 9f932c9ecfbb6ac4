#!/usr/bin/env bash
# Install the speed benchmark's peers: install_peers.sh [FOLDER]
# The Python ones and Weka's jars go into an environment of their own, by default out/peers.
# R's earth and a JDK come from Debian if they are absent, which needs root.
set -euo pipefail
folder="${1:-out/peers}"

python3 -m venv "$folder"
# No peer uses a GPU here. For a smaller download, point PIP_EXTRA_INDEX_URL at an index of PyTorch's CPU builds.
"$folder/bin/pip" install --quiet \
  scikit-learn scipy jax optax torch==2.13.0 torch-levenberg-marquardt pymoo pyswarms xgboost-cpu
# Only for its jars of Weka 3.9. Debian's Weka 3.6 is far slower, and would be no fair peer.
"$folder/bin/pip" install --quiet --no-deps python-weka-wrapper3

absent=()
Rscript -e 'library(earth)' >/dev/null 2>&1 || absent+=(r-cran-earth)
command -v javac >/dev/null || absent+=(default-jdk-headless)
if [ ${#absent[@]} -gt 0 ]; then
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "The other peers are installed. For earth and Weka, install what Debian calls: ${absent[*]}" >&2
    exit 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${absent[@]}"
fi
echo "Now run: python benchmarks/speed/run.py --peers $folder"
