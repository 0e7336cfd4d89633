"""Methods, each from an experiment to scores.

Each file in a subpackage defines the method that it is named after. Files beside this one, and
those whose names start with an underscore, hold the steps that methods share.
"""
