"""`probing study`."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from probing.cli.files import GraphOption
from probing.cli.output import notice
from probing.cli.results import print_summary
from probing.errors import ProbingError


def transfer(
    folder: Annotated[Path, Argument(help="Where its studies run. They resume there.")],
    repeats: Annotated[int, Option(min=1, help="Repeats of each language's MIG.")] = 1,
    workers: Annotated[int | None, Option(min=1, help="Processes. Default: one a core.")] = None,
) -> None:
    """Fit probes to each language of PUD, and renew the shipped table pud-languages."""
    from probing.study.progress import TerminalReporter
    from probing.study.run import Hardware
    from probing.study.transfer_run import renew_table

    with closing(TerminalReporter()) as reporter:
        path = renew_table(folder, repeats, Hardware(workers=workers), reporter)
    print(path)


def study(
    corpus: Annotated[
        str, Argument(help="A name such as ud-ewt, little-prince or craft; a file; or a folder.")
    ],
    out: Annotated[
        Path, Option(help="The study's folder. An existing study is resumed or extended.")
    ],
    model: Annotated[
        list[str] | None,
        Option(
            help="A Hugging Face name, a folder, or a baseline such as proj0. Default: the "
            "stored study's; else BERT-base for English, and multilingual BERT for other "
            "languages. Several models, or a Trainer's folder, make a study of each inside --out."
        ),
    ] = None,
    models: Annotated[
        str, Option(help="Several models, with commas between. Each gets a study inside --out.")
    ] = "",
    final_only: Annotated[
        bool, Option("--final-only", help="Of a Trainer's folder, study the final model alone.")
    ] = False,
    allow_unknown_words: Annotated[
        bool,
        Option("--allow-unknown-words", help="Study a model even if it cannot read the corpus."),
    ] = False,
    preset: Annotated[
        str, Option(help="quick (a sample, one repeat) or full (as shipped).")
    ] = "quick",
    seed: Annotated[int, Option(help="Decides splits, samples and fits.")] = 0,
    probes: Annotated[
        str,
        Option(
            help="Any of paper,near,labelled,depth,attention,words,diagnostics,mig,mig_share,mil,"
            "reliability,use,pairs. Default: the preset's. A new mig of the recipe relative brings "
            "mig_share with it."
        ),
    ] = "",
    layers: Annotated[
        str,
        Option(help="The layers to study, such as 0,4-8. Default: all. Layer 0 is the embeddings."),
    ] = "",
    sentences: Annotated[
        int | None, Option(help="The most sentences to fit on. Dev and test are cut to as many.")
    ] = None,
    mi_sentences: Annotated[int | None, Option(help="The sample for MIG and MIL alone.")] = None,
    recipes: Annotated[
        str, Option(help="Any of relative,paper,deepwalk+contrastive,offsets+additive.")
    ] = "",
    repeats: Annotated[int | None, Option(help="Repeats of MIG and MIL.")] = None,
    control_layers: Annotated[
        str,
        Option(help="Layers for MIG's wrong-graph control, which doubles its time. Default: all."),
    ] = "",
    mil_layers: Annotated[str, Option(help="Layers for MIL. Default: the last.")] = "",
    tags: Annotated[
        str, Option(help="UPOS or XPOS tags for MIL and mig_share, such as NOUN,VERB.")
    ] = "",
    relations: Annotated[
        str, Option(help="Relations for MIL and mig_share, such as nsubj,obl+nmod.")
    ] = "",
    pairs: Annotated[
        str,
        Option(
            help="For pairs and use: files or folders of minimal pairs, as JSON, CSV or TSV, "
            "or blimp for all 67 suites."
        ),
    ] = "",
    pairs_per_suite: Annotated[
        int | None,
        Option(
            help="For pairs: how many to judge, from the first. Default: all of your own; "
            "of BLiMP, 10 if quick and all if full."
        ),
    ] = None,
    properties: Annotated[
        str,
        Option(
            help="For words, which it implies: upos (the default), xpos, deprel, a feature such as "
            "Number, or any other label of the corpus's words."
        ),
    ] = "",
    hidden_units: Annotated[
        int | None, Option(help="For words: also fit a probe with a hidden layer this wide.")
    ] = None,
    seeds: Annotated[
        int | None, Option(help="Fit each probe from this many seeds, on the same split.")
    ] = None,
    folds: Annotated[
        int | None, Option(help="Also cross-validate, so that every sentence is tested once.")
    ] = None,
    rank: Annotated[
        int | None, Option(help="The rank of the structural probes. Default: 64.")
    ] = None,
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
    revision: Annotated[
        list[str] | None, Option(help="A branch, tag or commit of a hub model.")
    ] = None,
    revisions: Annotated[
        str, Option(help="Several revisions, such as step1000,step2000. Each gets a study.")
    ] = "",
    tokenizer: Annotated[
        str, Option(help="A name or a folder, for a model that was saved without its own.")
    ] = "",
    pooling: Annotated[
        str, Option(help="How a word's pieces give its vector: mean, first or last.")
    ] = "mean",
    precision: Annotated[
        str, Option(help="float32, or bfloat16: half the memory, and faster where it is native.")
    ] = "float32",
    device: Annotated[
        str,
        Option(
            help="auto encodes on a GPU that passes a small trial, and fits on all the CPU's "
            "cores. cpu, cuda, cuda:N or mps does both there. PROBING_DEVICE sets the default."
        ),
    ] = "auto",
    workers: Annotated[int | None, Option(min=1, help="Processes. Default: one a core.")] = None,
    scheduler: Annotated[
        str | None, Option(help="The address of a Dask scheduler to run on.")
    ] = None,
    graph: GraphOption = None,
) -> None:
    """Run or resume a study of a model on a corpus."""
    from probing.encoders.names import full_name
    from probing.encoders.reading import ReadingOptions
    from probing.study.checkpoints import study_folders
    from probing.study.progress import TerminalReporter
    from probing.study.request import StudyRequest
    from probing.study.run import Hardware
    from probing.study.settings import Settings, parse_layers, parse_names

    settings = Settings(
        preset,
        seed,
        parse_names(probes),
        parse_layers(layers),
        sentences,
        mi_sentences,
        parse_names(recipes),
        repeats,
        parse_layers(mil_layers),
        parse_names(tags),
        parse_names(relations),
        parse_names(pairs),
        rank,
        pairs_per_suite,
        parse_names(properties),
        hidden_units,
        seeds,
        folds,
        parse_layers(control_layers),
    )
    names = [*(model or ()), *parse_names(models)]
    versions = [*(revision or ()), *parse_names(revisions)]
    hardware = Hardware(device, workers, scheduler)
    reading = ReadingOptions(pooling, precision, full_name(tokenizer))
    shared = StudyRequest(
        corpus,
        None,
        out,
        settings,
        hardware,
        None,
        language,
        parse,
        graph,
        step,
        reading,
        allow_unknown_words,
    )
    with closing(TerminalReporter()) as reporter:
        try:
            read = shared.read_corpus(reporter)
            asked = study_folders(names, versions, out, read.language, reporter, final_only)
            if step is not None and len(asked) > 1:
                raise ProbingError(
                    "--step is for one model. Leave it out, or study them one at a time; "
                    "--final-only takes the final model of a Trainer's folder."
                )
            for folder, each in asked.items():
                request = replace(
                    shared,
                    corpus=read,
                    model=each.name,
                    revision=each.revision,
                    folder=folder,
                    reading=replace(reading, tokenizer=reading.tokenizer or each.tokenizer),
                    mentions_checkpoints=folder == out and not final_only,
                )
                study = request.run(reporter)
                reporter.close()
                print_summary(study)
        except KeyboardInterrupt:
            reporter.notice("Stopped. The same command goes on from here.")
            raise SystemExit(130) from None
    notice(f"Stored in {out}. `probing app` shows it on every page.")
