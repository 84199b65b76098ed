"""Reliability: can MIG be trusted? The controls of every recipe, as one answer."""

from collections.abc import Mapping

from probing.findings.exhibit import Answer, Exhibit, Finding


def can_be_trusted(by_recipe: Mapping[str, Exhibit]) -> Answer | None:
    """Join the answers of the exhibits of `estimator.controls_by_recipe` into one."""
    answers = [each.answer for each in by_recipe.values() if each.answer]
    if not answers:
        return None
    passed = [each.findings[0].tone == "passed" for each in by_recipe.values()]
    if all(passed):
        word = "By its controls, yes"
    elif any(passed):
        word = "In part"
    else:
        word = "Not here"
    limits: list[Finding] = [each.limit for each in answers]
    return Answer(
        f"{word}: {'; '.join(each.text for each in answers)}.",
        next((limit for limit in limits if limit.tone == "warning"), limits[0]),
    )
