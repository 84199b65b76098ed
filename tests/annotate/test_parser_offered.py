import json

from probing.annotate.parser.offered import parsing_pipelines

RECORDS = {
    "xx_parses": json.dumps({"pipeline": ["tok2vec", "parser"]}),
    "xx_renamed": json.dumps({"pipeline": ["syntax"], "labels": {"syntax": ["ROOT", "obj"]}}),
    "xx_damaged": "{",
    "xx_entities": json.dumps({"pipeline": ["ner"], "labels": {"ner": ["PER"]}}),
    "xx_vectors": json.dumps({"pipeline": []}),
}


def test_only_pipelines_that_may_parse_are_offered_and_none_is_run(tmp_path, monkeypatch):
    for name, record in RECORDS.items():
        (info := tmp_path / f"{name}-1.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[spacy_models]\n{name} = {name}\n")
        (package := tmp_path / name).mkdir()
        (package / "__init__.py").write_text("raise RuntimeError")
        (package / "meta.json").write_text(record)
    monkeypatch.syspath_prepend(tmp_path)
    assert RECORDS.keys() & parsing_pipelines() == {"xx_parses", "xx_renamed", "xx_damaged"}
