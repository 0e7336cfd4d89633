# Snakemake reads this by itself, because it lies beside the Snakefile.
scheduler: greedy
scheduler-subsample: 100
quiet: [rules, host, reason]
keep-going: true
show-failed-logs: true
# After a crash the same command carries on. The workflow holds a lock that dies with its process.
rerun-incomplete: true
nolock: true
