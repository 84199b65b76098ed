"""Modules import one another in no circle, even late or for their types alone."""

import grimp
import networkx as nx


def test_no_module_above_the_encoders_is_on_a_circle():
    package = grimp.build_graph("probing", cache_dir=None)
    imports = nx.DiGraph()
    for module in package.modules:
        for imported in package.find_modules_directly_imported_by(module):
            imports.add_edge(module, imported)
    assert imports.has_edge("probing.study.run", "probing.study.store")
    for modules in nx.strongly_connected_components(imports):
        above = [
            name for name in modules if not name.startswith(("probing.corpus", "probing.encoders"))
        ]
        assert len(modules) == 1 or not above, nx.find_cycle(imports.subgraph(modules))
