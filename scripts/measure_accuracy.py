from grnbench.jobs.accuracy import measure_estimator
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
measure_estimator(snakemake.params.job, snakemake.output[0])
