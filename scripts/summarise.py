from pathlib import Path

from grnbench.jobs.summary import summarise
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
given = snakemake.input
summarise(snakemake.params.job, given.metrics, given.accuracy, Path(snakemake.output[0]).parent)
