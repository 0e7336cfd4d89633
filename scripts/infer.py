from grnbench.jobs.inference import infer_batch
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
given, params = snakemake.input, snakemake.params
infer_batch(params.job, given.experiments, given.parts, snakemake.output[0], params.time_limit)
