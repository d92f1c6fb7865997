"""Wang et al. 2011, Tables 7 and 8: does filtering improve Markov clusters?"""

from collections import defaultdict
from itertools import compress, islice
from pathlib import Path

from spacy_relclust.annotation.annotator import Annotator
from spacy_relclust.annotation.settings import Settings
from spacy_relclust.clustering.items import Item, items_of
from spacy_relclust.clustering.markov import PRESET, MarkovClusterer
from spacy_relclust.evaluation.cluster_cohesion import SAMPLE_SIZE, cohesion
from spacy_relclust.evaluation.clusters import score_clusters
from spacy_relclust.formats.inputs import read_records

from .cluster_sets import labelled_set
from .harness import option_parser, show

#: The paper's "pre-filtering" pairs already have a verb between them and no place first.
NEVER_EXTRACTED = ("require_verb", "no_place_first")
#: A pair of types with fewer relations is left out of the table.
LEAST_RELATIONS = 50


def internal_measures(corpus: Path, documents: int | None) -> None:
    before: dict[tuple[str, str], list[Item]] = defaultdict(list)
    after: dict[tuple[str, str], list[Item]] = defaultdict(list)
    annotate = Annotator(Settings(preset=PRESET, quick=True))
    for annotated in annotate(islice(read_records(corpus), documents)):
        found = [c for c, _, _ in annotated.candidates() if c.rejected_by not in NEVER_EXTRACTED]
        for candidate, item in zip(found, items_of(found), strict=True):
            before[item.types].append(item)
            if candidate.rejected_by is None:
                after[item.types].append(item)
    rows = []
    for types, kept in sorted(after.items()):
        if len(kept) >= LEAST_RELATIONS:
            size = min(SAMPLE_SIZE, len(kept))
            pre, post = (
                cohesion(MarkovClusterer(preset=PRESET).fit_predict(items), items, sample_size=size)
                for items in (before[types], kept)
            )
            counts = (" - ".join(types), len(before[types]), len(kept))
            densities = (pre.expected_density_ratio, post.expected_density_ratio)
            rows.append((*counts, *densities, pre.connectivity, post.connectivity))
    measures = ["items", "density", "connectivity"]
    columns = [f"{measure} {phase}" for measure in measures for phase in ("pre", "post")]
    show("Table 7, on samples of equal size", ["types", *columns], rows)


def external_measures(folder: Path) -> None:
    # These sets name entity types in their own way, so every type pairs.
    settings = Settings(preset=PRESET, pairs=("*:*",), labelled=True)
    items, reference, rejected_by = labelled_set(folder, settings)
    extracted = [stage not in NEVER_EXTRACTED for stage in rejected_by]
    kept = [stage is None for stage in rejected_by]
    rows = []
    for phase, clustered, scored in [
        ("pre-filtering", extracted, extracted),
        ("pre-filtering, scored on those kept", extracted, kept),
        ("post-filtering", kept, kept),
    ]:
        labels = MarkovClusterer(preset=PRESET).fit_predict(list(compress(items, clustered)))
        positions = enumerate(compress(range(len(items)), clustered))
        scores = score_clusters(labels, {at: reference[i] for at, i in positions if scored[i]})
        found = scores.agreement
        assert found is not None
        pairwise = found.pairwise_precision, found.pairwise_recall, found.pairwise_f1
        information = found.mutual_information, found.normalized_mutual_information
        rows.append(
            (phase, scores.related, found.rand_index, *pairwise, found.purity, *information)
        )
    columns = ["phase", "relations", "Rand", "precision", "recall", "F1", "purity", "MI", "NMI"]
    show(f"Table 8, {folder.name}", columns, rows)


def main() -> None:
    options = option_parser(__doc__).parse_args()
    if options.data:
        external_measures(options.data / "conll04")
        external_measures(options.data / "fewrel")
    internal_measures(options.corpus, None if options.full else 500)


if __name__ == "__main__":
    main()
