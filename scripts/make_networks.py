from grnbench.jobs.networks import make_networks
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
make_networks(snakemake.params.job, snakemake.output[0])
