"""Li et al. 2011, Figures 8 to 10: plausible reliability of signature clusters and of k-means."""

from pathlib import Path

from spacy_relclust.clustering.signature import SignatureClusterer
from spacy_relclust.evaluation.cluster_reliability import reliability

from .cluster_sets import labelled_set
from .harness import option_parser, show
from .signatures import k_means

#: No similarity is this high except between equal signatures, so nothing merges.
NO_MERGING = 1.0


def compare(folder: Path, figure: int) -> None:
    items, reference, _ = labelled_set(folder)
    contexts, related = [item.words for item in items], [name is not None for name in reference]
    plain = SignatureClusterer(preset="li2011", merge_threshold=NO_MERGING).fit_predict(items)
    merged = SignatureClusterer(preset="li2011").fit_predict(items)
    systems = {
        "S2C": plain,
        "S2C+": merged,
        "k-means, k of S2C+": k_means(contexts, merged.max() + 1),
        "our defaults": SignatureClusterer().fit_predict(items),
    }
    rows = []
    for system, labels in systems.items():
        score = reliability(labels, related)
        bins = (f"{entry.clusters} / {entry.share:.2f}" for entry in score.histogram)
        rows.append((system, score.average, score.coverage, *bins))
    ranges = [f"{entry.low}-{entry.high}" for entry in score.histogram]
    title = f"Figure {figure}, {folder.name}: clusters / share of all candidates, by reliability"
    show(title, ["system", "average", "coverage", *ranges], rows)
    by_k = {k: reliability(k_means(contexts, k), related) for k in (10, 25, 50, 100, 200, 400)}
    curve = [(k, score.average, score.coverage) for k, score in by_k.items()]
    show(f"Figure 9, {folder.name}: k-means as k grows", ["k", "average", "coverage"], curve)


def main() -> None:
    parser = option_parser(__doc__)
    data = parser.parse_args().data or parser.error("--data is needed")
    compare(data / "position_org", 8)
    compare(data / "person_phone", 10)


if __name__ == "__main__":
    main()
