"""`probing study`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from probing.cli.files import GraphOption
from probing.cli.output import notice
from probing.cli.results import print_summary
from probing.encoders.checkpoint import DEFAULT_MODEL


def study(
    corpus: Annotated[
        str, Argument(help="A name such as ud-ewt, little-prince or craft; a file; or a folder.")
    ],
    out: Annotated[
        Path, Option(help="The study's folder. An existing study is resumed or extended.")
    ],
    model: Annotated[
        str, Option(help="A Hugging Face name, a folder, or a baseline such as proj0.")
    ] = DEFAULT_MODEL,
    preset: Annotated[
        str, Option(help="quick (a sample, one repeat) or full (as shipped).")
    ] = "quick",
    seed: Annotated[int, Option(help="Decides splits, samples and fits.")] = 0,
    probes: Annotated[
        str,
        Option(
            help="Any of paper,near,labelled,depth,diagnostics,mig,mig_share,mil,reliability,use."
        ),
    ] = "",
    layers: Annotated[
        str, Option(help="Such as 0,4-8. Default: all. Layer 0 is the embeddings.")
    ] = "",
    sentences: Annotated[int | None, Option(help="The most sentences to fit on.")] = None,
    mi_sentences: Annotated[int | None, Option(help="The sample for MIG and MIL alone.")] = None,
    recipes: Annotated[
        str, Option(help="Any of relative,paper,deepwalk+contrastive,offsets+additive.")
    ] = "",
    repeats: Annotated[int | None, Option(help="Repeats of MIG and MIL.")] = None,
    mil_layers: Annotated[str, Option(help="Layers for MIL. Default: the last.")] = "",
    tags: Annotated[
        str, Option(help="UPOS or XPOS tags for MIL and mig_share, such as NOUN,VERB.")
    ] = "",
    relations: Annotated[str, Option(help="Relations likewise, such as nsubj,obl+nmod.")] = "",
    pairs: Annotated[
        str, Option(help="For use: files or folders of minimal pairs, in BLiMP's format.")
    ] = "",
    rank: Annotated[int | None, Option(help="Of the structural probes. Default: 64.")] = None,
    step: Annotated[
        int | None, Option(min=0, help="The model's training step, if its folder does not say.")
    ] = None,
    language: Annotated[
        str | None, Option(help="The corpus's ISO 639 code, if guessed wrongly.")
    ] = None,
    parse: Annotated[
        bool,
        Option("--parse", help="Study the parser's dependency trees over the same words."),
    ] = False,
    revision: Annotated[str | None, Option(help="A branch, tag or commit of a hub model.")] = None,
    device: Annotated[
        str,
        Option(
            help="auto encodes on a GPU that passes a small trial, and fits on all the CPU's "
            "cores. A named device (cpu, cuda, cuda:N, mps), or PROBING_DEVICE, does both there, "
            "in one process. MPS must be named. CUDA and MPS are tested by simulation only."
        ),
    ] = "auto",
    workers: Annotated[int | None, Option(min=1, help="Processes. Default: one a core.")] = None,
    scheduler: Annotated[
        str | None, Option(help="The address of a Dask scheduler to run on.")
    ] = None,
    graph: GraphOption = None,
) -> None:
    """Run or resume a study of one model on one corpus."""
    from probing.study.progress import TerminalReporter
    from probing.study.request import StudyRequest
    from probing.study.run import Hardware
    from probing.study.settings import Settings, parse_layers, parse_names

    settings = Settings(
        preset, seed, parse_names(probes), parse_layers(layers), sentences, mi_sentences,
        parse_names(recipes), repeats, parse_layers(mil_layers), parse_names(tags),
        parse_names(relations), parse_names(pairs), rank,
    )  # fmt: skip
    request = StudyRequest(
        corpus,
        model,
        out,
        settings,
        Hardware(device, workers, scheduler),
        revision,
        language,
        parse,
        graph,
        step,
    )
    with closing(TerminalReporter()) as reporter:
        try:
            finished = request.run(reporter)
        except KeyboardInterrupt:
            reporter.notice("Stopped. The same command goes on from here.")
            raise SystemExit(130) from None
    print_summary(finished)
    notice(f"Stored in {out}. `probing app` shows it on every page.")
