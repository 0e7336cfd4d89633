"""A model that tellurium has compiled, ready to run with any constants from any state."""

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.network import Network
from grnbench.simulation.kinetics import Constants
from grnbench.simulation.model import document

RELATIVE_ERROR = 1e-10
ABSOLUTE_ERROR = 1e-15


class IntegrationError(Exception):
    """The integrator gave up."""


class Engine:
    """One network under one rate law."""

    def __init__(self, network: Network, law: str, constants: Constants) -> None:
        import roadrunner
        import tellurium

        config = roadrunner.Config
        config.setValue(config.ROADRUNNER_DISABLE_PYTHON_DYNAMIC_PROPERTIES, True)
        config.setValue(config.LOADSBMLOPTIONS_MUTABLE_INITIAL_CONDITIONS, False)
        config.setValue(config.SIMULATEOPTIONS_STIFF, False)
        start = np.ones(len(network.genes))
        self._runner = tellurium.loadSBMLModel(document(network, law, constants, start))
        self._runner.timeCourseSelections = [f"x{gene}" for gene in range(len(start))]
        integrator = self._runner.integrator
        integrator.setValue("stiff", False)
        integrator.setValue("relative_tolerance", RELATIVE_ERROR)
        integrator.setValue("absolute_tolerance", ABSOLUTE_ERROR)

    def course(self, constants: Constants, start: Floats, duration: float, points: int) -> Floats:
        """Give the state at evenly spaced times, the first of which is the start."""
        model = self._runner.model
        model.setGlobalParameterValues(np.concatenate(list(vars(constants).values())))
        model.setFloatingSpeciesAmounts(np.ascontiguousarray(start))
        try:
            states = np.asarray(self._runner.simulate(0, duration, points))
        except RuntimeError as error:
            raise IntegrationError(str(error)) from error
        if not np.isfinite(states).all():
            raise IntegrationError("a level is not finite")
        return np.maximum(states, 0)
