"""Which studies' probes can read a sentence, and which model they can read it with."""

from collections.abc import Collection
from pathlib import Path

from probing.corpus.language import MANY, Language
from probing.encoders.loading import load_encoder
from probing.encoders.names import full_name, source_of
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError, shorten
from probing.formalisms import formalism_named
from probing.public_names import is_withheld, same_vectors
from probing.structural.readers import tree_readers
from probing.study.catalog import all_studies
from probing.study.store import Study


def studies_of(
    kind: str, model: str | None = None, language: str = MANY.code, content: Collection[str] = ()
) -> list[Study]:
    """Return the studies that draw this kind of graph, best first, or refuse if none does.

    Studies of the `content`, by fingerprint or checksum, lead; then those of the language, and
    then those of many languages.
    """

    def distance(study: Study) -> tuple[bool, bool, bool]:
        corpus = study.corpus
        is_other = {corpus.fingerprint, *corpus.checksums.values()}.isdisjoint(content)
        asked, own = Language.of(language), Language.of(corpus.language)
        return is_other, asked.differs_from(own), own == MANY != asked

    studies = [
        study
        for study in all_studies().studies
        if (study.corpus.graph, study.corpus.parsed) == (kind, False)
        and model in (None, study.model.name)
        and any(has_probe(study, reader) for reader in tree_readers())
    ]
    if not studies:
        of_model = (
            f" for the model {shorten(model, 100)}. Check the name, or fit" if model else ". Fit"
        )
        raise ProbingError(
            f"No study has {kind} probes{of_model} some on the Your study page, or with "
            f"`probing study {formalism_named(kind).corpus} --model MODEL --out DIR`."
        )
    return sorted(studies, key=distance)


def has_probe(study: Study, kind: str) -> bool:
    """Tell from the study's files, since reading every study's results would slow each click."""
    return any(study.folder.glob(f"probes/*/{kind}-*.safetensors"))


def studied_model_at(study: Study, model: str) -> ModelCard | None:
    """Return the card of `model` if it is the study's model. A folder is known by its weights."""
    name = full_name(model)
    studied = study.model
    if name == studied.name:
        return studied
    studied_source = source_of(studied.name)[1]
    was_a_folder = is_withheld(studied_source) or Path(studied_source).is_absolute()
    if not was_a_folder or not Path(source_of(name)[1]).is_absolute():
        return None
    card = load_encoder(name, reading=studied.reading).card
    return card if same_vectors(card.revision, studied.revision) else None
