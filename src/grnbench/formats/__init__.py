"""Read and write expression tables, networks, ranked edges and result tables."""
