from grnbench.jobs.inference import infer_batch
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
given, time_limit = snakemake.input, float(snakemake.resources.time_limit)
infer_batch(snakemake.params.job, given.experiments, given.parts, snakemake.output[0], time_limit)
