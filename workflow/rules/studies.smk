rule verdict:
    """Fail the run if a method failed, after every other result is written."""
    input:
        "results/{study}/report.html",
        plain_files,
    output:
        touch("results/{study}/.complete"),
    log:
        "results/{study}/logs/verdict.log",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../../scripts/pass_verdict.py"


for study_name in study_targets():

    rule:
        name:
            study_name
        input:
            final_files(study_name),


onstart:
    RUN.tidy()


onsuccess:
    RUN.print_results()


onerror:
    RUN.print_failures()
