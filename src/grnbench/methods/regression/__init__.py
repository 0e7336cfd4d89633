"""Methods that fit a model of each target on its candidate regulators."""
