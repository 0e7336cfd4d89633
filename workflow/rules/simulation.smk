rule simulate:
    """Make every experiment on a batch of networks."""
    input:
        networks_of_batch,
    output:
        EXPERIMENTS,
    log:
        "results/{study}/logs/simulation/{batch}.log",
    wildcard_constraints:
        batch=r"[^/]+\.\d+",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        job=lambda w: plan(w).experiments_job(w.batch),
    script:
        "../../scripts/simulate.py"


rule load:
    """Read a batch of measured experiments. The digests of their files are in the job."""
    output:
        EXPERIMENTS,
    log:
        "results/{study}/logs/simulation/{batch}.log",
    wildcard_constraints:
        batch=r"[^/]+\.data\d+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        job=lambda w: plan(w).experiments_job(w.batch),
    script:
        "../../scripts/load.py"


rule export:
    """Write a batch's networks, models and expression tables as plain files."""
    input:
        networks=networks_of_batch,
        experiments=EXPERIMENTS,
    output:
        directory("results/{study}/export/{batch}"),
    log:
        "results/{study}/logs/export/{batch}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        job=lambda w: plan(w).export_job(w.batch),
    script:
        "../../scripts/export.py"
