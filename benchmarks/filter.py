"""What the filter keeps and rejects, beside Wang's heuristics. Target: 0.95 of the true kept."""

from benchmarks.harness import option_parser, show
from benchmarks.labelled_sets import SETS, annotated_set, component, score_cascade


def main() -> None:
    parser = option_parser(__doc__)
    options = parser.parse_args()
    if options.data is None:
        parser.error("this benchmark needs --data")
    rows = []
    for name in SETS:
        annotated = annotated_set(options.data, name, "train", "dev")
        false_pairs = score_cascade(annotated, []).overall.false_positives
        row: list[object] = [name]
        for preset in (None, "wang2011"):
            scores = score_cascade(annotated, [component("relation_filter", preset=preset)]).overall
            row += [scores.recall, 1 - scores.false_positives / false_pairs]
        rows.append(row)
    columns = ("set", "true kept", "false rejected", "Wang: true kept", "Wang: false rejected")
    show("relation_filter (target: at least 0.95 of the true pairs kept)", columns, rows)


if __name__ == "__main__":
    main()
