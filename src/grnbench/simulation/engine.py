"""A model that tellurium compiles once, and then runs from any state at any synthesis rates."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grnbench.core.arrays import Floats
from grnbench.core.errors import InputError
from grnbench.simulation.model import Model

RELATIVE_ERROR = 1e-10
ABSOLUTE_ERROR = 1e-40
"""So small that even a gene under many inhibitors is right to the relative error."""

_MOST_STEPS = 1_000_000

_LOAD_OPTIONS = {
    "ROADRUNNER_DISABLE_PYTHON_DYNAMIC_PROPERTIES": True,
    "LOADSBMLOPTIONS_MUTABLE_INITIAL_CONDITIONS": False,
    "SIMULATEOPTIONS_STIFF": False,  # Adams' method needs no genes × genes Jacobian
}


class IntegrationError(InputError):
    """The integrator gave up."""


class Engine:
    """One model. It holds one state, so it serves one thread."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @cached_property
    def _runner(self) -> Any:
        import tellurium

        with _load_options():
            runner = tellurium.loadSBMLModel(self.model.for_engine())
        runner.integrator.setValue("stiff", False)
        runner.integrator.setValue("relative_tolerance", RELATIVE_ERROR)
        runner.integrator.setValue("absolute_tolerance", ABSOLUTE_ERROR)
        runner.integrator.setValue("maximum_num_steps", _MOST_STEPS)
        return runner

    @cached_property
    def _places(self) -> NDArray[np.int32]:
        """Where roadrunner, which has an order of its own, keeps the levels and then the rates."""
        place = {name: at for at, name in enumerate(self._runner.model.getCompartmentIds())}
        return np.array([place[name] for name in self.model.variables], dtype=np.int32)

    def course(self, synthesis: Floats, start: Floats, duration: float, points: int) -> Floats:
        """Give the state at evenly spaced times, the first of which is the start."""
        compiled, integrator = self._runner.model, self._runner.integrator
        levels = self._places[: len(start)]
        step = duration / (points - 1)
        states = [start]
        compiled.setCompartmentVolumes(self._places, np.concatenate([start, synthesis]))
        with _failing_quietly():
            integrator.restart(0.0)
            for point in range(points - 1):
                integrator.integrate(point * step, step)
                states.append(compiled.getCompartmentVolumes(levels))
        if not np.isfinite(states).all():
            raise IntegrationError("the integration failed: a level is not finite")
        return np.maximum(states, 0)


@contextmanager
def _failing_quietly() -> Iterator[None]:
    """Turn the integrator's failure, which roadrunner would also print, into one short error."""
    from roadrunner import Logger

    level = Logger.getLevel()
    Logger.setLevel(Logger.LOG_FATAL)
    try:
        yield
    except RuntimeError as error:
        cause = ":".join(str(error).splitlines()[0].split(":")[:2])
        raise IntegrationError(
            f"the integration failed ({cause}); a rate may overflow, as under very many activators"
        ) from error
    finally:
        Logger.setLevel(level)


@contextmanager
def _load_options() -> Iterator[None]:
    """Set roadrunner's options for one load: they are global, and a user's models need theirs."""
    from roadrunner import Config

    with ExitStack() as restore:
        for name, value in _LOAD_OPTIONS.items():
            key = getattr(Config, name)
            restore.callback(Config.setValue, key, Config.getValue(key))
            Config.setValue(key, value)
        yield
