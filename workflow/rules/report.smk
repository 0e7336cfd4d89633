rule page:
    input:
        rules.summarise.output,
    output:
        "results/{study}/report.html",
    shell:
        "touch {output} results/{wildcards.study}/leaderboard.md results/{wildcards.study}/table1.md"
