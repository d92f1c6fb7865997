"""`relclust discover`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from . import options as shared
from .clusters import print_clusters
from .terminal import counted, print_notes, print_table, progress_display

if TYPE_CHECKING:
    from ..runs.summary import Summary

TOP_CLUSTERS = 20


def _clustering(metavar: str, text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel="Clustering")


def discover(
    inputs: shared.Inputs,
    output: Annotated[Path, Option("--output", "-o", metavar="RUN", help="The run's folder.")],
    sample: Annotated[
        int | None, Option(metavar="N", min=1, help="A quick first look at N random documents.")
    ] = None,
    pairs: shared.Pairs = None,
    window: shared.Window = None,
    terms: shared.Terms = None,
    patterns: shared.Patterns = None,
    model: shared.Model = "",
    no_filter: shared.NoFilter = False,
    listed_pairs: shared.ListedPairs = False,
    preset: shared.Preset = None,
    method: Annotated[
        str | None, _clustering("signature|markov|semantic", "By default, signature.")
    ] = None,
    n_clusters: Annotated[int | None, _clustering("N", "How many clusters.", "--clusters")] = None,
    min_size: Annotated[int | None, _clustering("N", "Signature: the smallest cluster.")] = None,
    drop_threshold: Annotated[
        float | None, _clustering("0-1", "Signature: lower gives shorter signatures.")
    ] = None,
    merge_threshold: Annotated[
        float | None, _clustering("0-1", "Signature: lower merges more small clusters.")
    ] = None,
    threshold: Annotated[float | None, _clustering("0-1", "Markov: the least cosine.")] = None,
    inflation: Annotated[float | None, _clustering("X", "Markov: higher splits more.")] = None,
    encoder: Annotated[
        str | None, _clustering("MODEL", "Semantic: a masked language model or its folder.")
    ] = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    encoding: shared.Encoding = None,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Find the relations in documents and group them by their wording."""
    from ..explorer.report import write_report
    from ..runs import discovery
    from ..runs.methods import Clustering
    from ..runs.workers import all_cores

    reading = shared.reading(inputs, text_column, id_column, encoding)
    with reading as records, progress_display() as progress:
        run = discovery.discover(
            records,
            output,
            shared.settings_from(
                model, pairs, window, terms, patterns, no_filter, preset, listed_pairs
            ),
            Clustering(
                method=method,
                n_clusters=n_clusters,
                min_size=min_size,
                drop_threshold=drop_threshold,
                merge_threshold=merge_threshold,
                threshold=threshold,
                inflation=inflation,
                encoder=encoder,
            ),
            sample=sample,
            jobs=jobs or all_cores(),
            scheduler=scheduler,
            progress=progress,
        )
    write_report(run)
    summary = run.summary()
    _print_funnel(summary)
    print_clusters(run, TOP_CLUSTERS)
    print_notes(summary.notes)
    print(f"\nReport: {run.report_path}\nNext:   relclust explore {output}")


def _print_funnel(summary: "Summary") -> None:
    print_table(
        ["Stage", "Kept", ""],
        [
            ("documents", summary.documents, f"{counted(summary.annotated, 'text')} annotated now"),
            ("candidates", summary.candidates, None),
            *((s.name, s.kept, f"rejected {s.rejected:,}") for s in summary.stages),
            (
                "distinct",
                summary.distinct,
                counted(summary.relations - summary.distinct, "duplicate"),
            ),
            (
                "clustered",
                summary.distinct - summary.orphans,
                f"{counted(summary.clusters, 'cluster')}, {counted(summary.orphans, 'orphan')}",
            ),
        ],
    )
    print()
