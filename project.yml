title: "From unlabelled documents to an installable relation extractor"
description: >
  Trains the tagger, discovers relations, learns rules from the decisions on them, and builds a
  wheel. For your own documents: `python -m spacy project run all . --vars.corpus PATH`.

vars:
  # Any file or folder that `relclust discover` reads.
  corpus: "corpus/news.jsonl"
  sample: 1000
  # Above what is best for F1, since clusters need precision more than recall.
  threshold: 0.6

directories: ["assets", "corpus", "output"]

workflows:
  all: [fetch, train, evaluate, discover, learn, package]

commands:
  - name: fetch
    help: "Download the demo corpus, whose text the labels in assets/ point into"
    script:
      - "python scripts/fetch_demo_corpus.py corpus/news.jsonl"
    deps: [scripts/fetch_demo_corpus.py]
    outputs: [corpus/news.jsonl]

  - name: train
    help: "Train a tagger on the model-labelled pairs, holding out one article in six"
    script:
      - "python scripts/labelled_records.py corpus/news.jsonl output/train.jsonl output/dev.jsonl"
      - "python -m spacy_relclust train output/train.jsonl -o output/pipeline --from-scratch --threshold ${vars.threshold}"
    deps: [corpus/news.jsonl, assets/news_random.jsonl, assets/news_uncertain.jsonl]
    outputs: [output/dev.jsonl, output/pipeline]

  - name: evaluate
    help: "Score the tagger on the articles that were held out"
    script:
      - "python -m spacy_relclust evaluate output/dev.jsonl --model output/pipeline --no-end-to-end"
    deps: [output/dev.jsonl, output/pipeline]

  # These three declare no outputs, so they always run. The run itself knows what has changed.
  - name: discover
    help: "Find and cluster the relations in a sample of the corpus"
    script:
      - "python -m spacy_relclust discover '${vars.corpus}' -o output/run --model output/pipeline --sample ${vars.sample}"
    deps: [output/pipeline]

  - name: learn
    help: "Learn rules from the run's decisions. For the demo corpus, they come from assets/"
    script:
      - "python scripts/demo_decisions.py '${vars.corpus}' output/run"
      - "python scripts/once_named.py output/run learn output/run -o output/rules.jsonl"

  - name: package
    help: "Build a wheel that extracts the named relations"
    script:
      - "python scripts/once_named.py output/run package output/rules.jsonl -o output"
