"""Commands that train, apply and measure categories."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
import numpy as np

from searchapp.cli.terminal import echo_json, json_option, plain, terminal_progress
from searchapp.errors import SearchappError, UnavailableError
from searchapp.indexing import teaching
from searchapp.indexing.examples import RecordReader
from searchapp.settings import Settings
from searchapp.tagging.categories import recipe
from searchapp.tagging.categories.classifier import WORTH_SHOWING, classifier
from searchapp.tagging.categories.examples import ExampleSets, pooled
from searchapp.tagging.categories.scheme import category_scheme
from searchapp.tagging.categories.vectors import embed
from searchapp.workers import batches

if TYPE_CHECKING:
    from searchapp.tagging.categories.measures import Figures, Measures

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_BATCH = 1000
_MOST_NAMED = 8


def _recipe_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--keep", type=click.IntRange(1), help="Features that --selection leaves a category [2000]."),
        click.option("--selection", type=click.Choice(get_args(recipe.Selection)), help="Feature selection [none]."),
        click.option("--kernel", type=click.Choice(get_args(recipe.Kernel)), help="Semantic kernel [lsa]."),
        click.option("--weighting", type=click.Choice(get_args(recipe.Weighting)), help="Term weights [tf-idf]."),
        click.option("--features", type=click.Choice(get_args(recipe.Features)), help="Beside words [compounds]."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("source", required=False, type=click.Path(path_type=Path))
@click.option("--from-folders", is_flag=True, help="Make a category of each indexed folder under SOURCE.")
@click.option("--depth", type=click.IntRange(1), default=1, help="Levels of folders to use [1].")
@click.option("--forget", is_flag=True, help="Drop the examples that came from SOURCE.")
@_recipe_options
@json_option
@click.pass_obj
def train(
    settings: Settings,
    /,
    source: Path | None,
    from_folders: bool,
    depth: int,
    forget: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Train categories from a labelled file (JSON Lines, CSV or xlsx), or from folders, and relabel the index.

    Without SOURCE, train every category again from the stored examples and curators' clicks.
    """
    if forget and not source:
        raise click.UsageError("--forget needs the file or folder that the examples came from.")
    with terminal_progress() as progress:
        if from_folders and not forget:
            report = teaching.train_from_folders(settings, source, depth, progress, **_given(options))
        elif forget or not source:
            report = teaching.train_again(settings, progress, source, **_given(options))
        elif source.is_dir():
            raise SearchappError(f"{source} is a folder. To make categories of its folders, add --from-folders.")
        else:
            report = teaching.train_from_file(settings, source, progress, **_given(options))
    _echo_notes(report.notes)
    if as_json:
        return echo_json(report)
    names = f" ({', '.join(report.trained)})" if 0 < len(report.trained) <= _MOST_NAMED else ""
    kind = "one label" if report.single_label else "any number of labels"
    summary = f"Trained {len(report.trained):,} of {report.categories:,} categories{names}"
    return click.echo(plain(f"{summary} from {report.examples:,} examples; a document gets {kind}."))


@click.command()
@click.argument("file", type=_FILE)
@click.option("--explain", is_flag=True, help="Add the words that earned each label.")
@json_option
@click.pass_obj
def classify(settings: Settings, file: Path, explain: bool, as_json: bool) -> None:
    """Give categories to the records of a file, without indexing them."""
    judge, results = classifier(settings), []
    with teaching.published_catalogue(settings) as catalogue, terminal_progress() as progress:
        texts, vectors = list(RecordReader(settings, catalogue).texts(file)), None
        try:
            vectors = embed(settings, texts, progress) if judge.uses_meaning else None
        except UnavailableError as error:
            _echo_notes([f"Classified by words alone. {error}"])
    for rows in batches(range(len(texts)), _BATCH):
        judgement = judge.judge([texts[row] for row in rows], None if vectors is None else vectors[rows])
        for row, scores, chosen in zip(rows, *judgement, strict=True):
            shown = [at for at in np.argsort(-scores, kind="stable") if chosen[at] or scores[at] >= WORTH_SHOWING]
            result: dict[str, Any] = {
                "id": texts[row].id,
                "labels": [judge.labels[at] for at in shown if chosen[at]],
                "scores": {judge.labels[at]: round(float(scores[at]), 4) for at in shown},
            }
            if explain:
                vector = None if vectors is None else vectors[[row]]
                result["words"] = {judge.labels[at]: judge.words(texts[row], at, vector) for at in shown if chosen[at]}
            results.append(result)
    if as_json:
        return echo_json(results)
    for result in results:
        words = {label: f" [{', '.join(found)}]" for label, found in result.get("words", {}).items()}
        labels = [f"{label} {result['scores'][label]:.2f}{words.get(label, '')}" for label in result["labels"]]
        click.echo(plain(f"{result['id']}\t{'; '.join(labels) or '-'}"))
    return None


@click.command()
@click.argument("labelled", required=False, type=_FILE)
@click.option("--test", type=_FILE, help="Test on this labelled file instead of by cross-validation.")
@click.option("--folds", type=click.IntRange(2, 100), default=5, help="Of cross-validation [5].")
@click.option("--compare", is_flag=True, help="Add a plain SVM, Naive Bayes, k-NN, Rocchio and a neural network.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw a learning curve (png, svg, pdf).")
@_recipe_options
@json_option
@click.pass_obj
def evaluate(
    settings: Settings,
    /,
    labelled: Path | None,
    test: Path | None,
    folds: int,
    compare: bool,
    plot: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure categories trained on LABELLED, or else on the stored examples. The stored model is not changed."""
    from searchapp.tagging.categories import evaluation

    if plot and (plot.suffix.lower() not in (".png", ".svg", ".pdf") or not plot.parent.is_dir()):
        raise SearchappError(f"Cannot draw into {plot}. Name a .png, .svg or .pdf file in a folder that exists.")
    with teaching.published_catalogue(settings) as catalogue, terminal_progress() as progress:
        reader = RecordReader(settings, catalogue)
        examples = pooled({"": reader.examples(labelled)} if labelled else ExampleSets(settings).read())
        if not examples:
            raise SearchappError("There are no stored examples to evaluate. Name a labelled file.")
        held_out = pooled({"": reader.examples(test)}) if test else []
        splits = [evaluation.Split(examples, held_out)] if test else evaluation.cross_validation(examples, folds)
        material = teaching.Material(settings, catalogue, progress)
        vectors = material.vectors([example.text for example in examples + held_out]) if settings.meaning else {}
        concepts = category_scheme(settings, has_examples=True).concepts
        trial = evaluation.Evaluation(splits, recipe.Recipe(**_given(options)), concepts, material.corpus, vectors)
        results = trial.results(progress, compare=compare)
        ours = results.pop(evaluation.OURS)
        curve = trial.learning_curve(ours, progress) if plot else []
    _echo_notes(reader.notes)
    if plot:
        evaluation.plot_curve(curve, plot)
    if as_json:
        return echo_json(ours._asdict() | {"compared": results, "curve": curve})
    _echo_figures(ours)
    if compare:
        _echo_comparison({evaluation.OURS: ours} | results)
    return None


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _echo_notes(notes: list[str]) -> None:
    for note in notes:
        click.echo(f"Note: {plain(note)}", err=True)


def _echo_figures(measures: "Measures") -> None:
    rows: list[tuple[str, Figures]] = sorted(measures.categories.items(), key=lambda row: -row[1].examples)
    rows += [("Micro average", measures.micro), ("Macro average", measures.macro)]
    headings = "Category", "Examples", "Precision", "Recall", "F1", "AUC"
    _echo_table(headings, [(label, f"{figures.examples:,}", *figures[1:]) for label, figures in rows])
    click.echo(f"Documents with exactly the right labels: {measures.accuracy:.1%}")


def _echo_comparison(results: dict[str, "Measures"]) -> None:
    click.echo()
    rows = [(name, found.micro.f1, found.macro.f1, found.macro.auc, found.accuracy) for name, found in results.items()]
    _echo_table(("Classifier", "Micro F1", "Macro F1", "Macro AUC", "Exact"), rows)


def _echo_table(headings: tuple[str, ...], rows: list[tuple[Any, ...]]) -> None:
    width = max(len(row[0]) for row in (headings, *rows))
    for name, *values in (headings, *rows):
        cells = (f"{value:.3f}" if isinstance(value, float) else value or "-" for value in values)
        click.echo(plain(name.ljust(width) + "".join(cell.rjust(11) for cell in cells)))
