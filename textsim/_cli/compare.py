"""textsim compare"""

import json
from dataclasses import replace

import click

import textsim
from textsim._cli import options
from textsim._cli.inputs import open_model

_COMPARED = ("similarity", "paraphrase", "entailment", "contradiction", "differences")


@click.command()
@click.argument("first")
@click.argument("second")
@options.choice("--task", options.TASKS, "Entailment asks if SECOND follows. Default: paraphrase.")
@options.value("--model model_name", "FILE", "Your own model, in place of the shipped one.")
@options.value("--metric", "NAME", "The word metric of the alignment.", "hybrid")
@options.as_json
def compare(
    first: str, second: str, task: str | None, model_name: str | None, metric: str, as_json: bool
) -> None:
    """Give a verdict on two texts, its reasons in words, and the tables behind it.

    \b
    Examples:
      textsim compare "The shop is shut" "The store is closed"
      textsim compare --task entailment "I own a poodle" "I have a dog" --json
    """
    from textsim._base.display import printable, text_list
    from textsim._explaining.explain import ONE_WAY
    from textsim._explaining.explanation import in_words, text_tables
    from textsim._explaining.why import task_of, verdict_of, why
    from textsim._ready.compare import scores_of
    from textsim._ready.pretrained import shared_pretrained

    model = open_model(model_name) if model_name else shared_pretrained(task or "paraphrase")
    if not hasattr(model, "classes_"):
        raise ValueError(f"{model_name} gives ratings, not verdicts. Use it with textsim predict.")
    own_task = task_of(model, task or "paraphrase")
    if task not in (None, own_task):
        raise ValueError(f"{model_name} was trained for {own_task}, not {task}. Leave --task out.")
    pair = first, second
    label = model.predict([pair]).tolist()[0]
    probability = None
    if hasattr(model, "predict_proba"):
        probability = model.predict_proba([pair])[0, model.classes_.tolist().index(label)]
    ((judged, reasons),) = why(model, [pair], [label], own_task)
    lexicon = getattr(model, "lexicon", None)
    explanation = replace(
        textsim.explain(*judged, metric=metric, direction=ONE_WAY[own_task], lexicon=lexicon),
        first=first,
        decision=model.explain(*pair).decision if hasattr(model, "explain") else None,
        reasons=reasons,
        evidence=None if judged == pair else judged[0],
    )
    verdict = verdict_of(model, label, own_task)
    comparison = None if model_name else textsim.compare(*pair)
    if as_json:
        facts = {"task": own_task, "verdict": verdict, "label": label, "probability": probability}
        facts["reasons"] = in_words(reasons)
        facts |= {name: getattr(comparison, name) for name in _COMPARED if comparison}
        click.echo(json.dumps(facts | {"explanation": explanation.to_dict()}, indent=2))
        return
    chance = "" if probability is None else f" (probability {probability:.2f})"
    click.echo(f"{printable(verdict)}{chance}\n{text_list(in_words(reasons))}")
    if explanation.evidence is not None:
        click.echo(f"Judged against: {printable(explanation.evidence, 1000)}")
    if comparison:
        click.echo(scores_of(comparison))
    click.echo(f"\n{text_tables(explanation)}")
