from probing.sentence import service
from probing.sentence.examples import examples
from probing.sentence.models import MODELS
from probing.sentence.probes import choose_probes
from tests.isolation import forget_everything
from tests.sentence_support import CONLLU, own_studies  # noqa: F401


def test_no_analysis_model_or_cached_answer_is_left(own_studies):  # noqa: F811
    probes, listed = choose_probes("dependency", "tiny", None), examples()
    sentence = service.read_typed(CONLLU).sentences[0]
    analysis = service.remembered_analysis(sentence, probes)
    assert service.ready_analysis(sentence, probes) is analysis
    assert MODELS.held(probes.model)
    assert examples() is listed
    forget_everything()
    assert service.ready_analysis(sentence, probes) is None
    assert MODELS.held(probes.model) is None
    assert examples() is not listed
