"""Write a network's equations as SBML.

Identifiers are made from positions, so a gene's name is only ever the text of a `name` attribute.
The text is written directly, as translating Antimony costs ten times more than compiling.
"""

from xml.sax.saxutils import quoteattr

from grnbench.core.arrays import Floats
from grnbench.core.network import Network
from grnbench.simulation.kinetics import Constants

_ONE, _TWO = "<cn>1</cn>", "<cn>2</cn>"


def document(network: Network, law: str, constants: Constants, start: Floats) -> str:
    """Write one species and one rate rule for each gene of a signed network."""
    species = [
        f'<species id="x{gene}" name={quoteattr(name)} compartment="cell" initialAmount="{level}" '
        'hasOnlySubstanceUnits="true" boundaryCondition="false" constant="false"/>'
        for gene, (name, level) in enumerate(zip(network.genes, start.tolist(), strict=True))
    ]
    parameters = [
        f'<parameter id="{symbol}{index}" value="{value}" constant="true"/>'
        for symbol, values in zip("VkKn", vars(constants).values(), strict=True)
        for index, value in enumerate(values.tolist())
    ]
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">',
            f'<model id="{law}">',
            *_list("Compartments", ['<compartment id="cell" size="1" constant="true"/>']),
            *_list("Species", species),
            *_list("Parameters", parameters),
            *_list("Rules", _rules(network, law)),
            "</model>",
            "</sbml>\n",
        ]
    )


def _rules(network: Network, law: str) -> list[str]:
    made = [[_symbol("V", gene)] for gene in range(len(network.genes))]
    edges = zip(network.regulators, network.targets, network.signs, strict=True)
    for edge, (regulator, target, sign) in enumerate(edges):
        made[target].append(_effect(law, edge, _symbol("x", regulator), sign))
    return [
        f'<rateRule variable="x{gene}"><math xmlns="http://www.w3.org/1998/Math/MathML">'
        + _apply("minus", _apply("times", *terms), _decay(gene))
        + "</math></rateRule>"
        for gene, terms in enumerate(made)
    ]


def _decay(gene: int) -> str:
    return _apply("times", _symbol("k", gene), _symbol("x", gene))


def _effect(law: str, edge: int, level: str, sign: int) -> str:
    """Write the factor by which an edge multiplies synthesis. The laws differ in where n stands."""
    exponent = _symbol("n", edge)
    ratio = _apply("divide", level, _symbol("K", edge))
    if law == "hill":
        # The integrator may try a level just below 0, which has no fractional power.
        ratio = _apply("power", _apply("abs", ratio), exponent)
    unbound = _apply("divide", _ONE, _apply("plus", _ONE, ratio))
    factor = _apply("minus", _TWO, unbound) if sign > 0 else unbound
    return factor if law == "hill" else _apply("power", factor, exponent)


def _symbol(letter: str, index: int) -> str:
    return f"<ci>{letter}{index}</ci>"


def _apply(operator: str, *terms: str) -> str:
    return f"<apply><{operator}/>{''.join(terms)}</apply>"


def _list(kind: str, items: list[str]) -> list[str]:
    return [f"<listOf{kind}>", *items, f"</listOf{kind}>"]
