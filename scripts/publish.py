from pathlib import Path

from grnbench.report.publishing import publish

names = publish(Path("results"))
message = f"Refreshed in results/published: {', '.join(names) or 'nothing; no study has finished'}"
Path(snakemake.log[0]).write_text(f"{message}\n")
print(message)
