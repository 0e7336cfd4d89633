rule write_report:
    """Write the readable tables, the figures and the page that holds them."""
    input:
        rules.summarise.output,
    output:
        page="results/{study}/report.html",
        leaderboard="results/{study}/leaderboard.md",
    log:
        "results/{study}/logs/report.log",
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        code=fingerprints.of_modules("jobs.report"),
    script:
        "../../scripts/write_report.py"
