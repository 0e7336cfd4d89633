"""Known networks: as a table of edges, a matrix, GraphML or SIF."""

import io
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from grnbench.core.arrays import Floats, Ints, Mask
from grnbench.core.errors import InputError, notify
from grnbench.core.network import Network
from grnbench.formats.files import FilePath, read_text, suffix_of
from grnbench.formats.header import keyword
from grnbench.formats.numbers import number
from grnbench.formats.pairs import HEADINGS, Pairs, read_matrix, read_pairs
from grnbench.formats.sheet import Source, open_sheet
from grnbench.formats.signs import SIGN, read_signs, sign_of
from grnbench.formats.tables import write_table, writing

_PRESENCE = ("edge", "isedge", "label", "truth", "gold", "exists", "present", "weight", "score")
_YES_NO = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_RELATIONS = {1: "activates", -1: "inhibits", 0: "regulates"}

Edge = tuple[str, str, int]


def read_network(source: Source) -> Network:
    """Read a network. Genes come in the order in which the source first names them."""
    if isinstance(source, str | PathLike) and suffix_of(source) in (".graphml", ".sif"):
        return (_read_sif if suffix_of(source) == ".sif" else _read_graphml)(source)
    sheet = open_sheet(source, HEADINGS)
    if matrix := read_matrix(sheet):
        genes, weights = matrix
        rows, columns = np.nonzero(np.nan_to_num(weights))
        return Network(genes, rows, columns, _signs_of(weights[rows, columns], sheet.name))
    pairs = read_pairs(sheet)
    present, signs = _edges_among(pairs)
    named = np.column_stack([pairs.regulators, pairs.targets]).ravel()
    order = pd.unique(np.concatenate([named, np.arange(len(pairs.genes))]))
    moved = np.argsort(order)
    return Network(
        tuple(pairs.genes[gene] for gene in order),
        moved[pairs.regulators[present]],
        moved[pairs.targets[present]],
        signs[present],
    )


def write_network(network: Network, path: FilePath) -> None:
    """Write GraphML or SIF if the suffix says so, else a table, which holds only the edges."""
    names = np.array(network.genes, dtype=object)
    regulators, targets = names[network.regulators], names[network.targets]
    if suffix_of(path) in (".graphml", ".sif"):
        edges = list(zip(regulators, targets, network.signs.tolist(), strict=True))
        with writing(path) as file:
            (_write_sif if suffix_of(path) == ".sif" else _write_graphml)(
                network.genes, edges, file
            )
        return
    table = pd.DataFrame({"regulator": regulators, "target": targets})
    if network.signs.any():
        table["sign"] = network.signs
    write_table(table, path)


def _edges_among(pairs: Pairs) -> tuple[Mask, Ints]:
    """Tell which rows are edges, as a gold standard also lists those that are not, and how."""
    cells = pairs.cells
    present, signs = np.ones(len(cells), dtype=np.bool_), np.zeros(len(cells), dtype=np.intp)
    for column in pairs.others:
        heading = keyword(cells.header[column])
        codes, texts = cells.coded(column)
        weights = [_YES_NO.get(text.lower(), number(text)) for text in texts]
        third = column == pairs.others[0] and (not heading or len(pairs.others) == 1)
        telling = third or heading in (*SIGN, *_PRESENCE)
        if heading == "sign" or (telling and None in weights and not signs.any()):
            signs = read_signs(cells, column)
            if not heading:  # GeneNetWeaver's signed gold standards mix +, - and 0
                present &= np.array([text != "0" for text in texts])[codes]
        elif telling and None not in weights:
            values = np.nan_to_num(np.array(weights, dtype=np.float64), nan=1)[codes]
            present &= values != 0
            if not signs.any():
                signs = _signs_of(values, cells.name, any(text[:1] == "+" for text in texts))
    return present, signs


def _signs_of(weights: Floats, name: str, signed: bool = False) -> Ints:
    """Weights give signs only if some carry one: a 1 may mean no more than an edge."""
    if not np.isin(weights, (-1, 0, 1)).all():
        notify(f"{name} has weights; every pair whose weight is not 0 counts as an edge")
    return np.sign(weights).astype(np.intp) * (signed or bool((weights < 0).any()))


def _network_of(genes: list[str], edges: list[Edge], path: FilePath) -> Network:
    position = {gene: index for index, gene in enumerate(dict.fromkeys(genes))}
    if not position:
        raise InputError(f"{path} is empty")
    rows = [(position[regulator], position[target], sign) for regulator, target, sign in edges]
    return Network(tuple(position), *np.array(rows, dtype=np.intp).reshape(-1, 3).T.copy())


def _read_sif(path: FilePath) -> Network:
    text = read_text(path)
    separator = "\t" if "\t" in text else None  # Cytoscape's rule
    genes: list[str] = []
    edges: list[Edge] = []
    for place, line in enumerate(text.split("\n"), start=1):
        cells = [cell.strip() for cell in line.split(separator) if cell.strip()]
        if line.startswith(("# ", "```")):
            continue
        if len(cells) == 2:
            raise InputError(f"{path}, line {place}: SIF needs a gene, a relation and a target")
        genes += cells[:1] + cells[2:]
        edges += [(cells[0], target, sign_of(cells[1]) or 0) for target in cells[2:]]
    return _network_of(genes, edges, path)


def _write_sif(genes: tuple[str, ...], edges: list[Edge], file: Any) -> None:
    linked = {gene for edge in edges for gene in edge[:2]}
    lines = [f"{regulator}\t{_RELATIONS[sign]}\t{target}" for regulator, target, sign in edges]
    lines += [gene for gene in genes if gene not in linked]
    file.write("".join(f"{line}\n" for line in lines).encode())


def _read_graphml(path: FilePath) -> Network:
    import networkx as nx

    text = read_text(path)
    try:
        graph = nx.read_graphml(io.StringIO(text), force_multigraph=True)
    except (SyntaxError, KeyError, ValueError, nx.NetworkXError) as error:
        raise InputError(f"{path} is not valid GraphML: {error}") from None
    # igraph and Cytoscape number their nodes, and keep the gene in an attribute.
    names = {node: str(data.get("name", node)) for node, data in graph.nodes(data=True)}
    edges = []
    for regulator, target, data in graph.to_directed().edges(data=True):
        said = (str(value) for key, value in data.items() if keyword(key) in SIGN)
        edges.append((names[regulator], names[target], next(filter(None, map(sign_of, said)), 0)))
    return _network_of(list(names.values()), edges, path)


def _write_graphml(genes: tuple[str, ...], edges: list[Edge], file: Any) -> None:
    import networkx as nx

    graph = nx.MultiDiGraph()
    graph.add_nodes_from(genes)
    for key, (regulator, target, sign) in enumerate(edges):
        graph.add_edge(regulator, target, key=f"e{key}", sign=sign)
    nx.write_graphml_xml(graph, file)
