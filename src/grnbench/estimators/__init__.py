"""Estimators of I(source; target | condition). Each file in a subpackage defines one."""
