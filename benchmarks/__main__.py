"""`python -m benchmarks [NAME...]`. Run it on an idle machine. A missed target is no error."""

import argparse
import importlib

from benchmarks.harness import print_line

_BENCHMARKS = {
    "sentence": ("sentence", "sentence_page"),
    "command": ("command", "sentence_command"),
    "rewire": ("rewire", "rewire_page"),
    "capacity": ("capacity", "capacity"),
    "load": ("load", "classroom"),
    "switching": ("load", "switching"),
    "inputs": ("inputs", "degenerate_input"),
    "probe": ("engine", "distance_probe"),
    "labelled": ("engine", "labelled_probe"),
    "words": ("words", "word_probe"),
    "mig": ("engine", "mig_curve"),
    "critic": ("engine", "paper_critic"),
    "critic-scaling": ("engine", "critic_scaling"),
    "vectors": ("engine", "word_vectors"),
    "onednn": ("engine", "onednn"),
    "layers": ("encoding", "fewer_layers"),
    "bfloat16": ("encoding", "bfloat16"),
    "decoder": ("encoding", "decoder_disk"),
    "heads": ("attention", "scoring_heads"),
    "heads-memory": ("attention", "attention_memory"),
    "surprisal": ("surprisal", "decoder_pairs"),
    "pseudo-surprisal": ("surprisal", "masked_pairs"),
    "checkpoints": ("studies", "checkpoints"),
    "quick": ("studies", "quick_preset"),
    "scaling": ("studies", "scaling"),
    "memory": ("studies", "memory"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"Any of {', '.join(_BENCHMARKS)}. Default: all.")
    names = parser.parse_args().names or list(_BENCHMARKS)
    unknown = set(names) - set(_BENCHMARKS)
    if unknown:
        parser.error(f"there is no benchmark {min(unknown)}")
    for name in names:
        module, function = _BENCHMARKS[name]
        for line in getattr(importlib.import_module(f"benchmarks.{module}"), function)():
            print_line(line)


if __name__ == "__main__":
    main()
