rule networks:
    """Generate the networks of a collection, or read the truths of a data set."""
    output:
        NETWORKS,
    log:
        "results/{study}/logs/networks/{source}.log",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        job=lambda w: plan(w).networks_job(w.source),
    script:
        "../../scripts/make_networks.py"
