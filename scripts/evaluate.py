from pathlib import Path

from grnbench.jobs.evaluation import evaluate_combination
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
given = snakemake.input
networks = {Path(path).stem: path for path in given.networks}
evaluate_combination(
    snakemake.params.job, networks, given.experiments, given.scores, snakemake.output[0]
)
