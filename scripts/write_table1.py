from pathlib import Path

from grnbench.jobs.support import log_to
from grnbench.jobs.table1 import write_table1

log_to(snakemake.log[0])
write_table1(Path(snakemake.output[0]).parent)
