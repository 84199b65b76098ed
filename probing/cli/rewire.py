"""`probing rewire`."""

import json
from typing import Annotated

from typer import Argument, Option

from probing.cli.output import notice, print_table


def rewire(
    text: Annotated[str, Argument(help="A sentence with ___ in place of one word.")],
    heads: Annotated[
        str, Option(help="Each word's head, as in CoNLL-U: 2,3,0. The blank is a word.")
    ],
    candidates: Annotated[
        str, Option(help="Words for the blank, such as was,were. Default: the two likeliest.")
    ] = "",
    layer: Annotated[int | None, Option(help="Default: the probe's best on dev.")] = None,
    strength: Annotated[float, Option(help="0 changes nothing; 1 just reaches the tree.")] = 1.0,
    as_json: Annotated[bool, Option("--json", help="One JSON object.")] = False,
    model: Annotated[str | None, Option(help="A model that some study has probes for.")] = None,
    study: Annotated[str | None, Option(help="A study's name or folder.")] = None,
) -> None:
    """Edit a layer until the probe reads your tree, and see how the model then fills the blank."""
    from probing.sentence.rewire_service import rewire_sentence

    result = rewire_sentence(
        text, heads, candidates, layer=layer, strength=strength, study=study, model=model
    )
    for note in result.notes:
        notice(note)
    if as_json:
        print(json.dumps(result.to_dict()))
        return
    print(" ".join(result.edit.words))
    print(f"Layer {result.edit.layer}, strength {result.edit.strength:g}")
    rows = []
    for word, chance in result.before.items():
        controls = [each[word] for each in result.controls]
        chances = chance, result.after[word], min(controls), max(controls)
        rows.append([word, *(f"{each:.4f}" for each in chances)])
    print_table(["word", "before", "after", "lowest control", "highest control"], rows)
    for when, top in (("before", result.top_before), ("after", result.top_after)):
        print(
            f"Likeliest {when}:", ", ".join(f"{word} {chance:.3f}" for word, chance in top.items())
        )
    print(result.verdict)
