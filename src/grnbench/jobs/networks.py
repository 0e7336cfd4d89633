"""Make the networks of a collection, or read the truths of a data set."""

from grnbench.formats.archive import writing
from grnbench.jobs.support import Job


def make_networks(job: Job, output: str) -> None:
    """Store each network under its position."""
    if "files" in job:
        from grnbench.formats.networks import read_network

        networks = [read_network(file) for file in job["files"]]
    else:
        from grnbench.networks.generate import generate
        from grnbench.networks.settings import Collection

        networks = generate(Collection(**job["collection"]), job["seed"], job["name"])
    with writing(output) as archive:
        for index, network in enumerate(networks):
            archive.add(index, network)
