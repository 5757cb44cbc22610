"""textsim compare"""

import json
from dataclasses import replace

import click

import textsim
from textsim._base.labels import declared_positive, inner_models, label_key
from textsim._cli import options
from textsim._cli.inputs import open_model


@click.command()
@click.argument("first")
@click.argument("second")
@click.option(
    "--task",
    type=click.Choice(options.TASKS),
    help="Default: paraphrase. For entailment, SECOND is the hypothesis.",
)
@click.option(
    "--model", "model_name", metavar="FILE", help="Your own model, in place of the shipped one."
)
@click.option(
    "--metric",
    default="hybrid",
    metavar="NAME",
    help="The word metric of the alignment. Default: hybrid.",
)
@options.as_json
def compare(
    first: str, second: str, task: str | None, model_name: str | None, metric: str, as_json: bool
) -> None:
    """Give a verdict on two texts, its probability, and the word alignment.

    The shipped models are for non-commercial use only.

    \b
    Examples:
      textsim compare "The shop is shut" "The store is closed"
      textsim compare --task entailment "I own a poodle" "I have a dog" --json
    """
    model = open_model(model_name) if model_name else textsim.load_pretrained(task or "paraphrase")
    if not hasattr(model, "classes_"):
        raise ValueError(f"{model_name} gives ratings, not verdicts. Use it with textsim predict.")
    tasks = (inner.task for inner in inner_models(model) if hasattr(inner, "task"))
    own_task = next(tasks, task or "paraphrase")
    if task not in (None, own_task):
        raise ValueError(f"{model_name} was trained for {own_task}, not {task}. Leave --task out.")
    explanation = textsim.explain(
        first,
        second,
        metric=metric,
        direction="second" if own_task == "entailment" else "mean",
        lexicon=getattr(model, "lexicon", None),
    )
    label = model.predict([(first, second)]).tolist()[0]
    probability = (
        model.predict_proba([(first, second)])[0, model.classes_.tolist().index(label)]
        if hasattr(model, "predict_proba")
        else None
    )
    if hasattr(model, "explain"):
        explanation = replace(explanation, decision=model.explain(first, second).decision)
    is_yes_or_no = {label_key(known) for known in model.classes_} == {"0", "1"}
    declared = declared_positive(model)
    is_positive = label_key(label) == label_key(1 if declared is None else declared)
    verdict = "not " * (not is_positive) + own_task if is_yes_or_no else str(label)
    if as_json:
        facts = {"task": own_task, "verdict": verdict, "label": label, "probability": probability}
        click.echo(json.dumps(facts | {"explanation": explanation.to_dict()}, indent=2))
        return
    from textsim._base.display import printable

    click.echo(
        printable(verdict) + ("" if probability is None else f" (probability {probability:.2f})")
    )
    click.echo(f"\n{explanation}")
