from grnbench.jobs.simulation import simulate_batch
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
simulate_batch(snakemake.params.job, snakemake.input[0], snakemake.output[0])
