"""Methods that choose the set of genes that best predicts a discretised next value."""
