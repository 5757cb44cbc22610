"""Model-labelled pairs from templates: amounts, dates, codes, commands and product titles."""

import calendar
import random
import string

from edited_pairs import NUMBER_WORDS, either_way, reworded
from generated_pairs import NAMES, PLACES, Generated, from_templates, listed, sentence


def money(rng):
    (sign, name), (other, _) = rng.sample([("$", "dollars"), ("€", "euros"), ("£", "pounds")], 2)
    n = rng.choice([rng.randint(2, 99), rng.randint(1, 90) * 100])
    same = [f"{sign}{n}", f"{n} {name}", f"{sign}{n:,}.00"]
    return same, [f"{other}{n}", f"{sign}{n + 5}", f"-{sign}{n}", f"{sign}{n * 10}", f"{n}%"]


def measure(rng):
    unit, name, small, factor = rng.choice(
        [
            ("kg", "kilograms", "g", 1000),
            ("km", "kilometres", "m", 1000),
            ("l", "litres", "ml", 1000),
            ("m", "metres", "cm", 100),
            ("hours", "hours", "minutes", 60),
        ]
    )
    n = rng.randint(2, 12)
    same = [f"{n} {unit}", f"{NUMBER_WORDS[n - 2]} {name}", f"{n * factor} {small}"]
    return same, [f"{n} {small}", f"{n + 1} {unit}", f"{n}.5 {unit}"]


def date(rng):
    year, (month, day) = rng.randint(1950, 2030), rng.sample(range(1, 13), 2)
    name, other = calendar.month_name[month], calendar.month_name[day]
    same = [f"{year}-{month:02}-{day:02}", f"{day} {name} {year}", f"{name} {day}, {year}"]
    return same, [
        f"{year}-{day:02}-{month:02}",
        f"{day} {other} {year}",
        f"{name} {day}, {year + 1}",
    ]


def time(rng):
    hour = rng.randint(1, 10)
    same = [f"{hour}pm", f"{hour + 12}:00", f"{hour} p.m."]
    return same, [f"{hour}am", f"{hour + 1}pm", f"{hour + 12}:30"]


def code(rng):
    letters, n = (
        "".join(rng.choices(string.ascii_uppercase, k=rng.randint(2, 3))),
        rng.randint(10, 9000),
    )
    same = [f"{letters}-{n}", f"{letters}{n}", f"{letters.lower()}{n}"]
    return same, [f"{letters}-{n + 1}", f"{letters}{n}X", f"Q{letters[1:]}{n}", f"{letters}{n}0"]


def label(rng):
    major, minor = rng.randint(1, 9), rng.randint(1, 9)
    one, other = rng.sample(
        rng.choice(
            [
                [f"version {major}.{minor}", f"version {major}.{minor}0", f"version {major + 1}.0"],
                listed("type A, type B, type C, type D, type"),
                listed("grade B+, grade B-, grade B"),
                [f"n {sign} {major}" for sign in ("<", ">", "=", "<=", ">=", "!=")],
                [f"{major} {sign} {minor}" for sign in "+*/"],
                listed("F#, F, J++, J#"),
                listed("main.py, main.js, test.py, data_old.csv, data_new.csv"),
            ]
        ),
        2,
    )
    return [one, one], [other]


def bounded(rng):
    n = rng.randint(2, 40) * 10
    groups = [["more than", "over"], ["less than", "under"], ["at least"] * 2, ["at most"] * 2]
    own = rng.choice(groups)
    return [f"{words} {n}" for words in own], [f"{rng.choice(groups[groups.index(own) ^ 1])} {n}"]


FRAMES = {
    money: "the bill came to {}|the bill was {}; we paid {} for it|it cost us {}; {}|{}",
    measure: "the limit is {}|there is a limit of {}; they measured {}|{} was measured; {}|{}",
    date: "the lease ends on {}|on {} the lease ends; due {}|due on {}; signed on {}|signed {}",
    time: "the gate shuts at {}|the gate closes at {}; call me at {}|please phone me at {}",
    code: "part {} is faulty|part {} is defective; status of ticket {}|ticket {} status; {}|{}",
    label: "we use {}|we are using {}; help with {}|need help with {}; {}|{}",
    bounded: "{} guests replied|{} guests answered; it holds {} files|it contains {} files",
}
SWITCHES = [
    pair.split("/")
    for pair in listed(
        "switch on the {}/switch off the {}, turn the {} up/turn the {} down, "
        "check in at the {}/check out at the {}, opt in to the {}/opt out of the {}, "
        "log on to the {}/log off from the {}, copy it to the {}/copy it from the {}, "
        "run it with the {}/run it without the {}, do it before the {}/do it after the {}, "
        "mount the {}/unmount the {}, connect the {}/disconnect the {}, zoom in on the {}/"
        "zoom out of the {}, scale the {} up/scale the {} down, start the {}/stop the {}"
    )
]
DEVICES = listed("server, scanner, portal, backup, fan, monitor, service, desk, drive, update")
REQUESTS = listed("{}, please {}, how do I {}?, I can't {}, I want to {}, can you {}?")
TRANSFERS = listed(
    "copy {} to {}, rename {} to {}, merge {} into {}, replace {} with {}, convert {} to {}, "
    "switch from {} to {}, put {} before {}, {} depends on {}, {} is faster than {}, link {} to {}"
)
ENDS = [
    listed("a.txt, b.txt, index.html, old.log, plan.docx, src/app.py"),
    listed("staging, production, master, cache, inbox, archive"),
    listed("3, 8, 20, 45, 100"),
    listed("JSON, YAML, PNG, JPEG, Excel"),
    NAMES,
    PLACES,
]
BRANDS = listed("Altrex, Novo, Kenmar, Voltix, Orion, Brisa, Tamura, Lexon, Summit, Zenko")
GOODS = listed(
    "laser printer, coffee maker, running shoes, desk lamp, memory card, office chair, jacket, "
    "hard drive, frying pan, car charger, digital camera, gaming headset, electric kettle, tablet"
)
VARIANTS = listed("Pro, Mini, Max, Lite")
OPTIONS = [
    listed("black, white, red, blue, silver, green"),
    listed("32GB, 64GB, 128GB, 1TB"),
    listed("2-pack, 4-pack, 12-pack"),
    listed("small, medium, large, XL"),
    listed("13 inch, 15 inch, 27 inch"),
    VARIANTS,
    listed("men's, women's, kids"),
]


def values(rng):
    for draw, frames in FRAMES.items():
        same, others = draw(rng)
        wordings = rng.choice(frames.split("; ")).split("|")
        one, again = rng.sample(same, 2)
        for value, truth in ((again, 1), (rng.choice(others), 0)):
            pair = either_way(wordings[0].format(one), rng.choice(wordings).format(value), rng)
            yield *pair, truth, truth if draw is not label or truth else None, draw.__name__
    n, frame = rng.randint(2, 40) * 10, rng.choice(["{} people signed", "it took {} days"])
    for bound, holds in (("more than", 1), ("over", 1), ("fewer than", 0), ("under", 0)):
        step = rng.choice([-7, 7])
        exact, loose = frame.format(n + step), frame.format(f"{bound} {n}")
        yield exact, loose, None, int((step > 0) == holds), "bound"


def commands(rng):
    device, (request, other) = rng.choice(DEVICES), (rng.choice(REQUESTS), rng.choice(REQUESTS[:2]))
    one, opposite = (words.format(device) for words in rng.sample(rng.choice(SWITCHES), 2))
    yield request.format(one), request.format(opposite), 0, 0, "switch"
    yield one, other.format(one), 1, 1, "switch kept"
    frame, (a, b, c) = rng.choice(TRANSFERS), rng.sample(rng.choice(ENDS), 3)
    yield frame.format(a, b), frame.format(b, a), 0, 0, "direction"
    yield frame.format(a, b), frame.format(a, c), 0, 0, "direction"
    one, other = rng.sample([("I", "me"), ("you", "you"), ("she", "her"), ("they", "them")], 2)
    verb = rng.choice(["paid", "invited", "blocked", "thanked"])
    yield f"{one[0]} {verb} {other[1]}", f"{other[0]} {verb} {one[1]}", 0, 0, "direction"
    yield f"go from {a} to {b}", f"go to {b} from {a}", 1, 1, "direction kept"
    yield f"compare {a} and {b}", f"compare {b} and {a}", 1, 1, "direction kept"


def logic(rng):
    kind, member = rng.choice(
        [p.split("/") for p in listed("birds/sparrows, vehicles/trucks, trees/oaks, tools/hammers")]
    )
    fact = rng.choice(["were counted", "are insured", "were removed", "are in the yard"])
    for word, is_downward in (("all", 1), ("no", 1), ("some", 0)):
        wide, narrow = f"{word} {kind} {fact}", f"{word} {member} {fact}"
        yield wide, narrow, 0, is_downward, "logic"
        yield narrow, wide, 0, 1 - is_downward, "logic"
    strong, weak = rng.choice([("all", "some"), ("most", "some"), ("all", "most")])
    yield (
        f"{strong} {kind} {fact}",
        f"{weak} {kind} {fact}",
        0,
        int(weak == "some") or None,
        "logic",
    )
    yield f"{weak} {kind} {fact}", f"{strong} {kind} {fact}", 0, 0, "logic"
    yield f"all {member} are {kind}", f"all {kind} are {member}", 0, 0, "logic"
    a, b = rng.sample(NAMES, 2)
    more, less = rng.choice([("taller", "shorter"), ("older", "younger"), ("faster", "slower")])
    yield f"{a} is {more} than {b}", f"{b} is {less} than {a}", 1, 1, "converse"
    yield f"{a} is {more} than {b}", f"{a} is {less} than {b}", 0, 0, "converse"
    yield f"{a} sold {kind} to {b}", f"{b} bought {kind} from {a}", 1, 1, "converse"
    yield f"{a} sold {kind} to {b}", f"{a} bought {kind} from {b}", 0, 0, "converse"
    yield f"{a} has no {kind}", f"{a} doesn't have any {member}", 0, 1, "logic"
    yield f"{a} never buys {member}", f"{a} does not buy {kind}", 0, 0, "logic"
    yield f"{a} saw {member} there", f"{a} saw {kind} there", 0, 1, "logic"
    yield f"{a} saw {kind} there", f"{a} saw {member} there", 0, 0, "logic"
    yield f"{a} will sell the {kind}", f"{a} sold the {kind}", 0, 0, "tense"
    state, opposite = rng.choice(
        [
            p.split("/")
            for p in listed(
                "valid/invalid, safe/unsafe, present/absent, full/empty, active/inactive, "
                "legal/illegal, alive/dead, correct/wrong, connected/disconnected, paid/unpaid"
            )
        ]
    )
    subject = rng.choice([a, "it", "the account", "the second one"])
    yield f"{subject} is {opposite}", f"{subject} is not {state}", 1, 1, "negated opposite"
    yield f"{subject} isn't {state}", f"{subject} is {opposite}", 1, 1, "negated opposite"
    yield f"{subject} is not {opposite}", f"{subject} is not {state}", 0, 0, "negated opposite"


def titles(rng):
    def title(brand, model, goods, options):
        parts = [f"{brand} {model}".strip(), goods, *options]
        if rng.random() < 0.6:
            rng.shuffle(parts)
        text = rng.choice([" ", " ", ", ", " - "]).join(parts)
        text = text.replace("GB", rng.choice(["GB", " GB"]))
        return rng.choice([text, text.lower(), string.capwords(text), text.upper()])

    (brand, rival), (goods, other_goods) = rng.sample(BRANDS, 2), rng.sample(GOODS, 2)
    models, other_models = code(rng) if rng.random() < 0.6 else ([""], [])
    choices = [rng.sample(values, 2) for values in rng.sample(OPTIONS, rng.randint(1, 3))]
    options, model = [own for own, _ in choices], rng.choice(models)
    first = title(brand, rng.choice(models), goods, options)
    yield first, title(brand, model, goods, options), 1, 1, "title"
    if model:
        extra = rng.choice(["new", "with warranty", "free shipping", "genuine", "retail box"])
        yield first, title(brand, model, goods, [*options, extra]), 1, None, "title, padded"
    changes = [
        (rival, model, goods, options),
        (brand, model, other_goods, options),
        *[(brand, model, goods, [choices[0][1], *options[1:]])] * 3,
        *[(brand, other, goods, options) for other in other_models[:3]],
    ]
    plain = [option for option in options if option not in VARIANTS]
    if plain != options:
        yield first, title(brand, model, goods, plain), 0, None, "title, other"
    for change in rng.sample(changes, 2):
        yield first, title(*change), 0, 0, "title, other"


def record_pairs():
    rng = random.Random(0)
    for draw, n_draws in ((values, 120), (commands, 150), (logic, 30), (from_templates, 90)):
        for _ in range(n_draws):
            for first, second, *labels, kind in draw(rng):
                if rng.random() < 0.7:
                    first, second = sentence(first), sentence(second)
                second = reworded(second, rng) if rng.random() < 0.15 else second
                yield Generated(first, second, *labels, f"template, {kind}")
    for _ in range(500):
        for *pair, kind in titles(rng):
            yield Generated(*pair, f"template, {kind}")
