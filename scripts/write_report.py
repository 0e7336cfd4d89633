from pathlib import Path

from grnbench.jobs.report import write_report
from grnbench.jobs.support import log_to

log_to(snakemake.log[0])
write_report(snakemake.params.job, Path(snakemake.output.page).parent, snakemake.threads)
