"""Which clustering method to pick, on labelled sets. --full adds the semantic method."""

from collections.abc import Callable
from functools import partial

import spacy

import spacy_relclust
from spacy_relclust.annotation.settings import DEFAULT_MODEL
from spacy_relclust.clustering.base import Labels
from spacy_relclust.clustering.items import Item
from spacy_relclust.clustering.summary import numbered
from spacy_relclust.evaluation.clusters import score_clusters

from .cluster_sets import labelled_set
from .harness import cpu_timed, option_parser, show

SETS = ["wiki80/dev.jsonl.gz", "fewrel/val_nyt.jsonl.gz", "position_org", "person_phone"]


def by_entity_types(items: list[Item]) -> Labels:
    """The baseline. Where a set gives no types, the entity recognizer supplies them."""
    if all(all(item.types) for item in items):
        return numbered(item.types for item in items)[1]
    texts = (item.before + item.first + item.between + item.second + item.after for item in items)
    docs = spacy.load(DEFAULT_MODEL, enable=["ner"]).pipe(texts)
    pairs = []
    for item, doc in zip(items, docs, strict=True):
        first_end = len(item.before + item.first)
        ends = first_end, first_end + len(item.between + item.second)
        last_tokens = (doc.char_span(end - 1, end, alignment_mode="expand") for end in ends)
        pairs.append(tuple(span[0].ent_type_ if span else "" for span in last_tokens))
    return numbered(pairs)[1]


def main() -> None:
    parser = option_parser(__doc__)
    options = parser.parse_args()
    data = options.data or parser.error("--data is needed")
    methods: dict[str, Callable[[list[Item]], Labels]] = {
        "entity types alone": by_entity_types,
        "signature": spacy_relclust.SignatureClusterer().fit_predict,
        "markov, wang2011": spacy_relclust.MarkovClusterer(preset="wang2011").fit_predict,
        "markov": spacy_relclust.MarkovClusterer().fit_predict,
    }
    if options.full:
        methods["semantic"] = spacy_relclust.SemanticClusterer().fit_predict
    for name in SETS:
        items, reference, _ = labelled_set(data / name)
        rows = []
        for method, cluster in methods.items():
            seconds, labels = cpu_timed(partial(cluster, items))
            scores = score_clusters(labels, reference)
            types, purity = scores.agreement, scores.reliability
            assert types is not None and purity is not None
            # One kind of set has many relation types, the other one type and unrelated pairs.
            measures = (
                {"reliable share": purity.reliable_share}
                if scores.unrelated
                else {"B-cubed precision": types.bcubed_precision, "B-cubed F1": types.bcubed_f1}
            )
            orphans = scores.orphans / scores.items
            rows.append((method, scores.clusters, orphans, *measures.values(), seconds))
        show(name, ["method", "clusters", "orphans", *measures, "CPU seconds"], rows)


if __name__ == "__main__":
    main()
