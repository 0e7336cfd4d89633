from pathlib import Path

from grnbench.jobs.export import export_batch
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
given = snakemake.input
export_batch(snakemake.params.job, given.networks, given.experiments, Path(snakemake.output[0]))
