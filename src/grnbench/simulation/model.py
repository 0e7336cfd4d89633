"""Write a network's equations as SBML, with one rate rule for each gene.

Identifiers are made from positions, so a gene's name is only ever the text of a `name` attribute.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from xml.sax.saxutils import quoteattr

from grnbench.core.arrays import Floats
from grnbench.core.network import Network
from grnbench.simulation.kinetics import Constants

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ONE, _TWO = "<cn>1</cn>", "<cn>2</cn>"


@dataclass(frozen=True, eq=False)
class Model:
    """A signed network under a rate law."""

    network: Network
    law: str
    constants: Constants

    @property
    def variables(self) -> list[str]:
        """Name what changes between runs: every gene's level, then every synthesis rate."""
        return [f"{letter}{gene}" for letter in "xV" for gene in range(len(self.network.genes))]

    def for_export(self, start: Floats) -> str:
        """Write the form that modellers expect: genes are species, constants are parameters."""
        names = (quoteattr(_NOT_XML.sub("\ufffd", gene)) for gene in self.network.genes)
        species = [
            f'<species id="x{gene}" name={name} compartment="cell" initialConcentration="{level}" '
            'hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>'
            for gene, (name, level) in enumerate(zip(names, start.tolist(), strict=True))
        ]
        parameters = [
            f'<parameter id="{letter}{index}" value="{value}" constant="true"/>'
            for letter, values in self._by_letter().items()
            for index, value in enumerate(values)
        ]
        return self._document(
            Compartments=[
                '<compartment id="cell" size="1" spatialDimensions="3" constant="true"/>'
            ],
            Species=species,
            Parameters=parameters,
            Rules=self._rules(_symbol),
        )

    def for_engine(self) -> str:
        """Write the same equations in the form that loads fastest.

        For each parameter roadrunner allocates vectors as long as the state, 5 GB in all at 3,000
        genes, and for each species it compiles twice the accessors of a compartment. So the
        variables are the sizes of compartments, and the other constants are written in place.
        """
        values = self._by_letter()

        def constant(letter: str, index: int) -> str:
            return _symbol(letter, index) if letter == "V" else _number(values[letter][index])

        sizes = [f'<compartment id="{name}" size="1" constant="false"/>' for name in self.variables]
        return self._document(Compartments=sizes, Rules=self._rules(constant))

    def _by_letter(self) -> dict[str, list[float]]:
        own = self.constants
        arrays = own.synthesis, own.degradation, own.threshold, own.cooperativity
        return {letter: array.tolist() for letter, array in zip("VkKn", arrays, strict=True)}

    def _rules(self, constant: Callable[[str, int], str]) -> list[str]:
        network = self.network
        made = [[constant("V", gene)] for gene in range(len(network.genes))]
        edges = zip(network.regulators, network.targets, network.signs, strict=True)
        for edge, (regulator, target, sign) in enumerate(edges):
            ratio = _apply("divide", _symbol("x", regulator), constant("K", edge))
            made[target].append(self._effect(ratio, constant("n", edge), sign))
        rules = []
        for gene, factors in enumerate(made):
            synthesis = _apply("times", *factors) if len(factors) > 1 else factors[0]
            decay = _apply("times", constant("k", gene), _symbol("x", gene))
            rules.append(
                f'<rateRule variable="x{gene}"><math xmlns="http://www.w3.org/1998/Math/MathML">'
                f"{_apply('minus', synthesis, decay)}</math></rateRule>"
            )
        return rules

    def _effect(self, ratio: str, exponent: str, sign: int) -> str:
        """Write the factor by which an edge multiplies synthesis. The laws differ in the power."""
        if self.law == "hill":
            # The integrator may try a level just below 0, which has no fractional power.
            ratio = _apply("power", _apply("abs", ratio), exponent)
        unbound = _apply("divide", _ONE, _apply("plus", _ONE, ratio))
        factor = _apply("minus", _TWO, unbound) if sign > 0 else unbound
        return factor if self.law == "hill" else _apply("power", factor, exponent)

    def _document(self, **lists: list[str]) -> str:
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">',
            f'<model id="{self.law}">',
        ]
        for kind, items in lists.items():
            lines += [f"<listOf{kind}>", *items, f"</listOf{kind}>"]
        return "\n".join([*lines, "</model>", "</sbml>\n"])


def _symbol(letter: str, index: int) -> str:
    return f"<ci>{letter}{index}</ci>"


def _number(value: float) -> str:
    return f"<cn>{value}</cn>"


def _apply(operator: str, *terms: str) -> str:
    return f"<apply><{operator}/>{''.join(terms)}</apply>"
