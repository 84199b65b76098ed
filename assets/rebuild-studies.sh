#!/bin/sh
# Makes every shipped study: `make studies`. It resumes, so delete a study's folder to redo it.
set -eu
studies="$(dirname "$0")/studies"

study() {
  name=$1
  shift
  probing study "$@" --preset full --out "$studies/$name"
}

study ewt-bert-base ud-ewt --probes paper,near,depth,diagnostics,mig,mil,reliability
study ewt-bert-base ud-ewt --probes labelled
study ewt-bert-base ud-ewt --probes labelled,diagnostics --layers 8
study little-prince-bert-base little-prince --probes paper,near,depth,mig,mil --recipes relative --repeats 10
study little-prince-syntax-bert-base little-prince --parse --probes mig --recipes relative --repeats 10
study bio-amr-bert-base bio-amr --probes paper,near,depth,mig,mil --recipes relative --repeats 10
study bio-amr-bert-base bio-amr --probes mig,mil,reliability --repeats 5
study bio-amr-bert-base bio-amr --probes mig,mil,reliability --recipes paper

# MIG by the size of the sample. Of EWT's training sentences, 10,256 qualify.
three="0,7,12"
study ewt-bert-base ud-ewt --probes mig --recipes paper --repeats 10 --mi-sentences 3000 --layers $three
study ewt-bert-base ud-ewt --probes mig --recipes paper --repeats 10 --mi-sentences 10256 \
  --control-layers $three
for size in 300 10256; do
  study ewt-bert-base ud-ewt --probes mig --recipes relative --repeats 3 --mi-sentences $size --layers $three
done

# A new MIG fit brings its shares by kind of word. These add five repeats to fits that lack them.
shares="--probes mig_share --recipes relative --repeats 5"
study ewt-bert-base ud-ewt $shares
study little-prince-bert-base little-prince $shares
study bio-amr-bert-base bio-amr $shares

study craft-bert-base craft --probes near,depth,diagnostics
study craft-untrained-bert-base craft --model untrained --probes near,depth
study craft-proj0-bert-embeddings craft --model proj0 --probes near,depth
on_craft="--recipes relative --repeats 3 --mi-sentences 2000"
study craft-bert-base craft --probes mig,mil $on_craft
study craft-syntax-bert-base craft --parse --probes mig $on_craft
study ewt-enhanced-bert-base ud-ewt --graph enhanced --probes mig --recipes relative --repeats 3
study ewt-enhanced-bert-base ud-ewt --graph enhanced --sentences 4000 --probes paper,depth --layers 6

study pud-mbert pud --model google-bert/bert-base-multilingual-cased --probes paper,near,labelled,depth
# Of the studies in this folder, only the scores ship.
probing transfer "${TMPDIR:-/tmp}/parsescope-languages"

# Models and baselines are compared on one sample.
probes_only="--sentences 4000 --probes paper,depth"
with_mig="--sentences 4000 --probes paper,depth,mig --recipes relative --repeats 3"
mig_only="--probes mig --recipes relative --repeats 3"
as_published="--probes mig --recipes paper --repeats 10"
# To keep the assets small, only BERT-base has the labelled probe at every layer. The others have it
# at layer 0, and around the distance probe's best.
labelled="--sentences 4000 --probes labelled"

study ewt-bert-base ud-ewt --sentences 4000 --probes paper,near,labelled,depth,diagnostics

model() {
  study "ewt-$1" ud-ewt --model "$2" $with_mig
  study "ewt-$1" ud-ewt --model "$2" --sentences 4000 --probes diagnostics
  study "ewt-$1" ud-ewt --model "$2" $labelled,diagnostics --layers "$3"
}
model gpt2 openai-community/gpt2 0,4-9
model modernbert-base answerdotai/ModernBERT-base 0,14-16
model bert-large google-bert/bert-large-uncased 0,14-16
# Of its 31 layers, the assets have room for the probes of every fourth.
smol="--model HuggingFaceTB/SmolLM2-135M"
study ewt-smollm2-135m ud-ewt $smol $mig_only --layers "$(seq -s, 0 2 30)"
study ewt-smollm2-135m ud-ewt $smol $probes_only,diagnostics --layers "$(seq -s, 0 4 28)"
study ewt-bert-large ud-ewt --model google-bert/bert-large-uncased $as_published
study bio-amr-bert-large bio-amr --model google-bert/bert-large-uncased $as_published
study little-prince-bert-large little-prince --model google-bert/bert-large-uncased $mig_only
study bio-amr-bert-large bio-amr --model google-bert/bert-large-uncased $mig_only

study ewt-untrained-bert-base ud-ewt --model untrained $probes_only
study ewt-untrained-bert-base ud-ewt --model untrained $labelled --layers 0,1,8
study ewt-decay0-bert-embeddings ud-ewt --model decay0 $probes_only,labelled
study ewt-proj0-bert-embeddings ud-ewt --model proj0 $probes_only,labelled

# The baselines also stand beside the probes that were fitted on all of train.
baseline() {
  study "ewt-$1" ud-ewt --model "$2" --sentences 4000 --probes near
  study "ewt-$1" ud-ewt --model "$2" --probes "$3"
}
baseline untrained-bert-base untrained paper,near,depth
study ewt-untrained-bert-base ud-ewt --model untrained --probes labelled --layers 0,1,8
baseline proj0-bert-embeddings proj0 paper,near,labelled,depth
baseline decay0-bert-embeddings decay0 paper,near,labelled,depth
baseline bert-embeddings embeddings paper,near,labelled,depth

static() {
  study "ewt-$1" ud-ewt --model "$2" $with_mig
  study "ewt-$1" ud-ewt --model "$2" $labelled
  study "ewt-$1" ud-ewt --model "$2" $as_published
  study "little-prince-$1" little-prince --model "$2" $mig_only
  study "bio-amr-$1" bio-amr --model "$2" $mig_only
  study "bio-amr-$1" bio-amr --model "$2" $as_published
}
static bert-embeddings embeddings
# This needs version 3.8.0 of the pipeline: `python -m spacy download en_core_web_lg`.
static spacy-vectors spacy:en_core_web_lg

# Rewiring and erasing. GPT-2 has no `near` probe, and is edited along `paper`.
even="--layers 0,2,4,6,8,10,12"
study ewt-bert-base ud-ewt --probes use $even
study ewt-gpt2 ud-ewt --model openai-community/gpt2 --sentences 4000 --probes paper,use $even

# Attention heads.
study ewt-bert-base ud-ewt --probes attention
study ewt-bert-base ud-ewt --sentences 4000 --probes attention
study ewt-untrained-bert-base ud-ewt --model untrained --sentences 4000 --probes attention
study ewt-gpt2 ud-ewt --model openai-community/gpt2 --sentences 4000 --probes attention
study pud-mbert pud --model google-bert/bert-base-multilingual-cased --probes attention

# Word labels. The untrained model stands beside BERT-base on one sample.
study ewt-bert-base ud-ewt --probes words --properties upos,xpos,deprel,Number
study ewt-bert-base ud-ewt --sentences 4000 --probes words
study ewt-untrained-bert-base ud-ewt --model untrained --sentences 4000 --probes words
study pud-mbert pud --model google-bert/bert-base-multilingual-cased --probes words \
  --properties upos,Case,Number,Gender

# Garden paths: GPT-2's surprisal, and the trees of the labelled probes of BERT-base and GPT-2.
python -m tools.garden_paths

# Minimal pairs. The cased BERT has a published accuracy, and is studied for that check alone.
pairs="--probes pairs --pairs-per-suite 50"
study ewt-bert-base ud-ewt $pairs
study ewt-gpt2 ud-ewt --model openai-community/gpt2 $pairs
study ewt-smollm2-135m ud-ewt $smol $pairs
study ewt-bert-base-cased ud-ewt --model google-bert/bert-base-cased $pairs

# No page reads a sentence with these probes, so only their scores ship. This comes last, since a
# command that asks for them fits them again.
python -m tools.scores_only "$studies/ewt-bert-base" 4000
for name in untrained-bert-base proj0-bert-embeddings decay0-bert-embeddings bert-embeddings; do
  python -m tools.scores_only "$studies/ewt-$name" 12544
done
for name in untrained-bert-base proj0-bert-embeddings; do
  python -m tools.scores_only "$studies/craft-$name" 3728
done
