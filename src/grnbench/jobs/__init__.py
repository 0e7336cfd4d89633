"""The work of each Snakemake rule: read archives, call the stages, write archives or tables.

Each function takes the `job` that `grnbench.study.plan` made for it. A case is one experiment on
one network, and is stored under the key `NETWORK.PROTOCOL`.
"""
