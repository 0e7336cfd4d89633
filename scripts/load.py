from grnbench.jobs.datasets import load_batch
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
load_batch(snakemake.params.job, snakemake.output[0])
