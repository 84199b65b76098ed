#!/bin/sh
# Makes every shipped study: `make studies`. It resumes, so delete a study's folder to redo it.
set -eu
studies="$(dirname "$0")/studies"

study() {
  name=$1
  shift
  probing study "$@" --preset full --out "$studies/$name"
}

study ewt-bert-base ud-ewt
study little-prince-bert-base little-prince --probes paper,near,depth,mig,mil --recipes relative --repeats 10
study little-prince-syntax-bert-base little-prince --parse --probes mig --recipes relative --repeats 10
study bio-amr-bert-base bio-amr --probes paper,near,depth,mig,mil --recipes relative --repeats 10
study bio-amr-bert-base bio-amr --probes mig,mil,reliability --repeats 5

# Models and baselines are compared on one sample.
probes_only="--sentences 4000 --probes paper,depth"
with_mig="--sentences 4000 --probes paper,depth,mig --recipes relative --repeats 3"
mig_only="--probes mig --recipes relative --repeats 3"

study ewt-bert-base ud-ewt $probes_only
study ewt-gpt2 ud-ewt --model openai-community/gpt2 $with_mig
study ewt-modernbert-base ud-ewt --model answerdotai/ModernBERT-base $with_mig
study ewt-bert-large ud-ewt --model google-bert/bert-large-uncased $with_mig
study little-prince-bert-large little-prince --model google-bert/bert-large-uncased $mig_only
study bio-amr-bert-large bio-amr --model google-bert/bert-large-uncased $mig_only

study ewt-untrained-bert-base ud-ewt --model untrained $probes_only
study ewt-decay0-bert-embeddings ud-ewt --model decay0 $probes_only
study ewt-proj0-bert-embeddings ud-ewt --model proj0 $probes_only
study ewt-bert-embeddings ud-ewt --model embeddings $with_mig
study little-prince-bert-embeddings little-prince --model embeddings $mig_only
study bio-amr-bert-embeddings bio-amr --model embeddings $mig_only

# These need version 3.8.0 of the pipeline: `python -m spacy download en_core_web_lg`.
study ewt-spacy-vectors ud-ewt --model spacy:en_core_web_lg $with_mig
study little-prince-spacy-vectors little-prince --model spacy:en_core_web_lg $mig_only
study bio-amr-spacy-vectors bio-amr --model spacy:en_core_web_lg $mig_only
