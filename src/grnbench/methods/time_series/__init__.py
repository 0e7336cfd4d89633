"""Methods that use the order of samples in time."""
