"""One function a figure. Each takes the `Results` and yields no `Plate` if it lacks its data."""
