import sys
from pathlib import Path

from grnbench.jobs.verdict import pass_verdict

sys.exit(not pass_verdict(Path(snakemake.output[0]).parent, Path(snakemake.log[0])))
