"""Methods that know which gene each sample perturbs."""
