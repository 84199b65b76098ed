"""A study of two layers with three attention heads each, whose scores are made by rule."""

from probing.study.table import Row
from tests.findings.made_studies import make_study

# Test links, the accuracy of head 2-3 (which dev chose), the offset and the offset's accuracy.
RELATIONS = {
    "all": (1000, 0.5, 1, 0.35),
    "obj": (400, 0.8, -2, 0.3),
    "det": (300, 0.6, 1, 0.58),
    "amod": (200, 0.4, -1, 0.7),
}


def attention_study(folder, **options):
    """On test, head 1-1 beats the head that dev chose."""
    rows = []
    for relation, (arcs, accuracy, offset, offset_accuracy) in RELATIONS.items():
        row = Row(1000, "head_accuracy", accuracy, "attention", group=relation)
        rows += [
            row._replace(layer=2),
            row._replace(control="fixed-offset", value=offset_accuracy),
            row._replace(measure="arcs", value=arcs),
            row._replace(measure="offset", value=offset),
            row._replace(measure="best_head", value=3, layer=2),
        ]
        for layer, values in enumerate([(0.9, 0.1, 0.1), (0.1, 0.1, accuracy)], 1):
            for number, value in enumerate(values, 1):
                setting = f"head={number};direction=to_head"
                rows.append(row._replace(layer=layer, setting=setting, value=value))
    return make_study(folder, rows, layers=3, **options)
