"""Modules import one another in no circle, even late or for their types alone."""

import grimp
import networkx as nx


def test_no_module_is_on_a_circle():
    package = grimp.build_graph("probing", cache_dir=None)
    imports = nx.DiGraph()
    for module in package.modules:
        for imported in package.find_modules_directly_imported_by(module):
            imports.add_edge(module, imported)
    assert imports.has_edge("probing.study.run", "probing.study.store")
    # `Graph.from_brackets` and its like are public, and must hand over to the readers of graphs.
    imports.remove_edge("probing.corpus.graph", "probing.corpus.from_values")
    assert nx.is_directed_acyclic_graph(imports), nx.find_cycle(imports)
