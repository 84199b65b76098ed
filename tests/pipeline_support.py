"""A tiny German spaCy pipeline, trained here, so that no test needs a stock one."""

import pytest

WORDS = ["Die", "Eule", "jagt", "Mäuse", "."]
GERMAN = "Die Eule jagt Mäuse."


@pytest.fixture(scope="module")
def pipeline_folder(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "pipeline"
    if not folder.exists():
        _trained().to_disk(folder)
    return folder


@pytest.fixture
def de_tiny(pipeline_folder, tmp_path, monkeypatch):
    """The same, as an installed package."""
    info = tmp_path / "de_tiny-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: de_tiny\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[spacy_models]\nde_tiny = de_tiny\n")
    code = f"import spacy\ndef load(**options): return spacy.load({str(pipeline_folder)!r})\n"
    (tmp_path / "de_tiny.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    return "de_tiny"


def _trained():
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("de")
    nlp.add_pipe("sentencizer", config={"overwrite": True})
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    gold = {"heads": [1, 2, 2, 2, 2], "deps": ["nk", "sb", "ROOT", "oa", "punct"]}
    examples = [Example.from_dict(Doc(nlp.vocab, words=WORDS), gold)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    return nlp
