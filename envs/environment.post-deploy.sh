#!/usr/bin/env bash
# With `--sdm conda`, Snakemake runs this once it has built the environment. Jobs must import the
# very package that planned them, which the workflow names in GRNBENCH_PACKAGE.
set -euo pipefail
ln -s "$GRNBENCH_PACKAGE" "$(python -c 'import site; print(site.getsitepackages()[0])')/grnbench"
