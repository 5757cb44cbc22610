"""Draw docs/accuracy-and-speed.svg from the tables of docs/results.md. It measures nothing."""

import math
from html import escape
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parents[1] / "docs"
PICTURE = DOCS / "accuracy-and-speed.svg"


class System(NamedTuple):
    label: str
    quality_row: str
    speed_row: str
    is_peer: bool = False


MSRP = [
    System("tf.idf cosine", "tf.idf cosine", "scikit-learn tf.idf cosine", is_peer=True),
    System("MiniLM cosine", "MiniLM cosine", "MiniLM cosine", is_peer=True),
    System("Corley and Mihalcea", "The paper's method", "SemanticSimilarity, six metrics"),
    System("PairClassifier", "PairClassifier", "PairClassifier.predict"),
    System(
        "PairClassifier(neural=True)",
        "PairClassifier, neural",
        "PairClassifier(neural=True).predict",
    ),
    System(
        "CrossEncoderClassifier",
        "CrossEncoderClassifier",
        "CrossEncoderClassifier.predict",
    ),
    System("CascadeClassifier", "Cascade, share=0.3", "Cascade, share=0.3"),
]
STSB = [
    System("MiniLM cosine", "all-MiniLM-L6-v2", "MiniLM cosine", is_peer=True),
    System("WordLlama", "WordLlama", "WordLlama cosine", is_peer=True),
    System("SentenceVectors", "SentenceVectors", "SentenceVectors cosine"),
    System("meaning", "meaning", "SemanticSimilarity, meaning"),
    System("The judge", 'load_pretrained("similarity")', "The judge's similarity"),
]

# Middle tones, which can be read on white and on black.
INK, OURS, PEERS = "#767f8a", "#2f81f7", "#c96a12"
WIDTH, HEIGHT, TOP, BOTTOM = 880, 370, 40, 310
LETTER_WIDTH = 7


def column(page, heading):
    """Return one column's figures by system, from any table."""
    figures, header = {}, None
    for line in page.splitlines():
        cells = [cell.strip(" †").replace("`", "") for cell in line.strip("|").split("|")]
        header = (header or cells) if line.startswith("|") else None
        row = dict(zip(header or [], cells, strict=False))
        if row.get(heading, "")[:1].isdigit() and "System" in row:
            figures[row["System"]] = float(row[heading].replace(",", ""))
    return figures


def points(systems, qualities, speeds):
    for system in systems:
        rows = (system.quality_row, qualities), (system.speed_row, speeds)
        missing = [name for name, figures in rows if name not in figures]
        if not missing:
            yield system, speeds[system.speed_row], qualities[system.quality_row]
        else:
            raise LookupError(
                f"docs/results.md has no row {missing[0]!r}, which the plot needs for "
                f"{system.label}. Restore it, or change its name in benchmarks/plot.py."
            )


def text(x, y, words, anchor="middle", style=""):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def rule(x1, y1, x2, y2):
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{INK}" opacity=".25"/>'


def mark(x, y, is_peer):
    if is_peer:
        outline = f'fill="none" stroke="{PEERS}" stroke-width="2"'
        return f'<path d="M{x:.0f} {y - 6:.0f}l6 6-6 6-6-6z" {outline}/>'
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="5" fill="{OURS}"/>'


def free_place(x, y, width, taken, left, right):
    """Return the box beside a point that is inside the panel and covers the fewest others."""
    shifts = [(10, 0), (-10 - width, 0), (-width / 2, -17), (-width / 2, 17)]
    boxes = [(x + dx, y + dy - 8, x + dx + width, y + dy + 8) for dx, dy in shifts]

    def faults(a):
        covered = sum(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in taken)
        return covered + (a[0] < left or a[2] > right)

    return min(boxes, key=faults)


def panel(title, found, left, right):
    _, speeds, qualities = zip(*found, strict=True)
    slow, fast = math.log10(min(speeds)) - 0.25, math.log10(max(speeds)) + 0.25
    low, high = math.floor(min(qualities) - 1), math.ceil(max(qualities) + 2)
    step = 5 if high - low > 12 else 2

    def x_of(speed):
        return left + (right - left) * (math.log10(speed) - slow) / (fast - slow)

    def y_of(quality):
        return BOTTOM - (BOTTOM - TOP) * (quality - low) / (high - low)

    yield text(left, TOP - 16, title, "start", ' font-weight="bold"')
    yield text((left + right) / 2, BOTTOM + 42, "MSRP pairs a second, log scale")
    for speed in (10**power for power in range(math.ceil(slow), math.floor(fast) + 1)):
        yield rule(x_of(speed), TOP, x_of(speed), BOTTOM)
        yield text(x_of(speed), BOTTOM + 19, f"{speed:,}")
    for quality in range(low + -low % step, high + 1, step):
        yield rule(left, y_of(quality), right, y_of(quality))
        yield text(left - 7, y_of(quality) + 4, str(quality), "end")
    places = [(system, x_of(speed), y_of(quality)) for system, speed, quality in found]
    taken = [(x - 7, y - 7, x + 7, y + 7) for _, x, y in places]
    for system, x, y in places:
        taken.append(box := free_place(x, y, LETTER_WIDTH * len(system.label), taken, left, right))
        anchor, at = ("start", box[0]) if box[0] > x else ("end", box[2])
        anchor, at = ("middle", x) if box[0] < x < box[2] else (anchor, at)
        yield mark(x, y, system.is_peer)
        colour = PEERS if system.is_peer else OURS
        yield text(at, box[3] - 4, system.label, anchor, f' fill="{colour}"')


def draw(page):
    speeds = column(page, "Pairs a second")
    msrp = [*points(MSRP, column(section(page, "Accuracy"), "MSRP"), speeds)]
    stsb = [*points(STSB, column(section(page, "Ratings"), "STS-B en"), speeds)]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'font-family="Helvetica,Arial,sans-serif" font-size="14" fill="{INK}">',
        "<title>Accuracy against speed, for textsim and its peers</title>",
        *panel("Paraphrase: MSRP accuracy", msrp, 32, 510),
        *panel("Similarity: STS-B Spearman, no labels", stsb, 570, WIDTH - 8),
        mark(385, TOP - 21, is_peer=False) + text(395, TOP - 16, "textsim", "start"),
        mark(464, TOP - 21, is_peer=True) + text(475, TOP - 16, "peers", "start"),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def section(page, title):
    return page.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


if __name__ == "__main__":
    picture = draw((DOCS / "results.md").read_text(encoding="utf-8"))
    PICTURE.write_text(picture, encoding="utf-8", newline="\n")
