"""The judge in torch: DeBERTa with a smaller vocabulary, and heads that read a pair both ways."""

import json

import torch
from torch.nn import Linear, functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

START = "cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"
WIDTH, N_HEADS, MOST_TOKENS, SPAN = 384, 6, 512, 256
# The commonest pieces are kept, and every single character.
_PIECES = 42_000
# Embeddings are rounded to five bits, which the wheel's compression turns into megabytes.
_EMBEDDING_STEPS = 15
# Heads on these layers learn beside the judge, without touching it, to show what stopping costs.
EXITS = (6, 8, 10)
# Contradiction, entailment and neutral each way; then paraphrase, cosine and rating.
N_OUTPUTS = 9


def small_tokeniser():
    """Return the tokeniser's JSON, and the rows of the embeddings that it keeps."""
    name, revision = START
    whole = AutoTokenizer.from_pretrained(name, revision=revision).backend_tokenizer
    whole.no_padding()
    whole.enable_truncation(MOST_TOKENS)
    description = json.loads(whole.to_str())
    pieces = description["model"]["vocab"]
    rows = [n for n, (piece, _) in enumerate(pieces) if n < _PIECES or len(piece) == 1]
    description["model"]["vocab"] = [[pieces[n][0], round(pieces[n][1], 3)] for n in rows]
    description["added_tokens"] = [t for t in description["added_tokens"] if t["id"] < _PIECES]
    return json.dumps(description, ensure_ascii=False, separators=(",", ":")).encode(), rows


class Head(torch.nn.Module):
    """From the first token and the mean of each text to a pooled state, and so to the outputs."""

    def __init__(self):
        super().__init__()
        self.pool, self.read = Linear(3 * WIDTH, WIDTH), Linear(WIDTH, N_OUTPUTS)
        torch.nn.init.zeros_(self.read.weight)

    def forward(self, first_token, means):
        return self.read(functional.gelu(self.pool(torch.cat([first_token, means.flatten(1)], 1))))


class Judge(torch.nn.Module):
    def __init__(self, rows):
        super().__init__()
        name, revision = START
        start = AutoModelForSequenceClassification.from_pretrained(name, revision=revision).float()
        encoder, embeddings = start.deberta.encoder, start.deberta.embeddings
        table = embeddings.word_embeddings.weight.detach()[rows]
        step = table.abs().amax(dim=1, keepdim=True) / _EMBEDDING_STEPS
        distances = torch.arange(1 - MOST_TOKENS, MOST_TOKENS)
        buckets = make_log_bucket_position(distances, SPAN, MOST_TOKENS).long() + SPAN
        self.table, self.buckets = (table / step).round() * step, buckets.clamp(0, 2 * SPAN - 1)
        self.positions = encoder.get_rel_embedding().detach()
        self.norm, self.layers = embeddings.LayerNorm.requires_grad_(False), encoder.layer
        self.pooler, self.head = start.pooler.dense, Head()
        self.exits = torch.nn.ModuleList(Head() for _ in EXITS)
        # The network knows the forward reading already, and that is a fair guess at the rest.
        self.known = Linear(WIDTH, N_OUTPUTS)
        with torch.no_grad():
            for own, old in zip(
                self.known.parameters(), start.classifier.parameters(), strict=True
            ):
                own.zero_()
                own[:3], own[3:6], own[6] = 0.8 * old, 0.3 * old, 0.2 * (old[1] - old[0])
            self.known.bias[7:] = 0.6

    def forward(self, ids, sides):
        """Return each head's outputs. ``sides``, (pairs, 2, tokens), marks each text."""
        steps = torch.arange(ids.shape[1])
        places = self.buckets[steps[:, None] - steps + MOST_TOKENS - 1]
        positions, places = self.positions[places.min() : places.max() + 1], places - places.min()
        mask, shares = (sides.sum(1) - 1)[:, None, None] * 1e4, sides / sides.sum(2, keepdim=True)
        tokens, early = self.norm(self.table[ids]), []
        for depth, layer in enumerate(self.layers[:-1], start=1):
            tokens = _layer(layer, tokens, tokens, positions, places, mask)
            if depth in EXITS:
                head = self.exits[EXITS.index(depth)]
                early.append(head(tokens.detach()[:, 0], shares @ tokens.detach()))
        # Only the first token needs the last layer.
        first = _layer(self.layers[-1], tokens[:, :1], tokens, positions, places, mask)[:, 0]
        known = self.known(functional.gelu(self.pooler(first)))
        return [known + self.head(first, shares @ tokens), *early]


def _layer(layer, asking, tokens, positions, places, mask):
    attention, joining = layer.attention.self, layer.attention.output

    def heads(values):
        return values.unflatten(-1, (N_HEADS, -1)).transpose(-2, -3)

    def by_place(vectors, project, rows):
        scores = torch.einsum("bhtd,hpd->bhtp", vectors, heads(project(positions)))
        return scores.gather(-1, rows.expand(*scores.shape[:2], -1, -1))

    queries, keys = heads(attention.query_proj(asking)), heads(attention.key_proj(tokens))
    places = places[: asking.shape[1]]
    scores = queries @ keys.mT + by_place(queries, attention.key_proj, places)
    scores = scores + by_place(keys, attention.query_proj, places.T).mT
    weights = (scores / (3 * WIDTH / N_HEADS) ** 0.5 + mask).softmax(-1)
    mixed = (weights @ heads(attention.value_proj(tokens))).transpose(1, 2).flatten(2)
    tokens = joining.LayerNorm(joining.dense(mixed) + asking)
    wide = functional.gelu(layer.intermediate.dense(tokens))
    return layer.output.LayerNorm(layer.output.dense(wide) + tokens)


def padded(encodings):
    """Return the arguments of the judge."""
    longest = max(map(len, encodings))
    ids, sides = (
        torch.zeros(len(encodings), longest).long(),
        torch.zeros(len(encodings), 2, longest),
    )
    for row, own in enumerate(encodings):
        ids[row, : len(own)] = torch.tensor(own.ids)
        sides[row, own.type_ids, range(len(own))] = 1
    return ids, sides
