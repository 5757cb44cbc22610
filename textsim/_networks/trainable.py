"""A pretrained network in torch, whose outputs are shared out among the classes."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax

from textsim._base.arrays import Array
from textsim._base.progress import is_watched
from textsim._base.validation import Pair
from textsim._networks.deberta import shorten_attention
from textsim._networks.quantising import quantised
from textsim._networks.served import ALIKE, INPUTS, ServedNetwork, encode, open_tokeniser
from textsim._networks.sources import (
    Source,
    cannot_load,
    check_tokeniser,
    has_scoring_head,
    readable_length,
)
from textsim._networks.tokenising import description_of

_MOST_TOKENS = 512
# A graph is one message of under 2 GiB, in which a weight takes four bytes until it is rounded.
_MOST_WEIGHTS = 530_000_000
# Between the logits of torch and those of the graph, before its weights are rounded.
_TOLERANCE = 2e-3
_PAIRS_AT_ONCE, _SAMPLE_OF_A_CLASS = 8, 48
# An output joins the one for alike texts only if its mean probability is this much higher there.
_CLEAR_LEAD = 0.2


class Trainable(torch.nn.Module):  # type: ignore[misc]
    """``owners`` gives each output's class, whose probability is the sum of its outputs'.

    So "paraphrase" can start as "entailment" against the rest, where a new head knows nothing.
    """

    def __init__(self, source: Source, n_classes: int) -> None:
        super().__init__()
        options = {
            "revision": source.revision,
            "cache_dir": source.cache,
            "trust_remote_code": False,
        }
        try:
            with _quietly():
                config = transformers.AutoConfig.from_pretrained(source.name, **options)
                tokeniser = transformers.AutoTokenizer.from_pretrained(source.name, **options)
                fits = has_scoring_head(config) and n_classes <= max(config.num_labels, 2)
                if not fits:
                    config.num_labels = n_classes
                # A decoder finds each pair's last token by this.
                if getattr(config, "pad_token_id", None) is None:
                    config.pad_token_id = tokeniser.pad_token_id or 0
                network, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
                    source.name,
                    config=config,
                    ignore_mismatched_sizes=not fits,
                    attn_implementation="eager",
                    output_loading_info=True,
                    **options,
                )
        except (OSError, ValueError) as error:
            raise cannot_load(source.name, error) from error
        check_tokeniser(source.name, tokeniser)
        if (n_weights := network.num_parameters()) > _MOST_WEIGHTS:
            raise ValueError(
                f"{source.name} has {n_weights:,} weights, and textsim can serve at most "
                f"{_MOST_WEIGHTS:,}. Choose a smaller model, or give it to CrossEncoderScores."
            )
        self.name, self.network = source.name, network.float()
        self.is_new = not fits or bool(loading["missing_keys"])
        shorten_attention(self.network)
        self.width = int(config.hidden_size)
        self.network.get_input_embeddings().requires_grad_(False)
        self.owners = np.arange(max(config.num_labels, 2)) % n_classes
        self._takes_types = "token_type_ids" in tokeniser.model_input_names
        limits = (
            _MOST_TOKENS,
            tokeniser.model_max_length,
            getattr(config, "max_position_embeddings", 0),
        )
        self._longest = readable_length(self.network, min(own for own in limits if own > 0))
        self._description = description_of(tokeniser.backend_tokenizer, self._longest)
        self.tokeniser = open_tokeniser(self._description)
        self.eval()

    def forward(self, ids: Any, type_ids: Any, mask: Any = None) -> Any:
        types = {"token_type_ids": type_ids} if self._takes_types else {}
        mask = torch.ones_like(ids) if mask is None else mask
        logits = self.network(input_ids=ids, attention_mask=mask, **types).logits.float()
        # A ranker has one output, which stands against 0.
        is_ranker = self.network.config.num_labels == 1
        return torch.cat([torch.zeros_like(logits), logits], dim=1) if is_ranker else logits

    def class_scores(self, encodings: Sequence[Any]) -> Any:
        outputs = self(*self._padded(encodings))
        owned = (np.flatnonzero(self.owners == own).tolist() for own in np.unique(self.owners))
        return torch.stack([outputs[:, columns].logsumexp(dim=1) for columns in owned], dim=1)

    def _padded(self, encodings: Sequence[Any]) -> list[Any]:
        """Return the arguments of ``forward``."""
        padding = self.network.config.pad_token_id
        return [
            torch.nn.utils.rnn.pad_sequence(
                [torch.tensor(getattr(own, name)) for own in encodings], True, filler
            ).to(self.device)
            for name, filler in (("ids", padding), ("type_ids", 0), ("attention_mask", 0))
        ]

    @property
    def device(self) -> Any:
        return self.network.device

    def scores(self, pairs: Sequence[Pair]) -> Array:
        """Return what the served network would, but for its rounding."""
        encodings = [encode(self.tokeniser, pair) for pair in pairs]
        starts = range(0, len(encodings), _PAIRS_AT_ONCE)
        with torch.no_grad():
            parts = [self(*self._padded(encodings[n : n + _PAIRS_AT_ONCE])) for n in starts]
        return np.array(torch.cat(parts).tolist())

    def share_outputs(self, pairs: Sequence[Pair], codes: Array, weights: Array) -> None:
        """Give each output to the class on which it is strongest, and each class at least one.

        The labels' names play no part, so that they may be anything, and may have been recoded.
        """
        if self.is_new:
            return
        samples = (np.flatnonzero(codes == own)[:_SAMPLE_OF_A_CLASS] for own in np.unique(codes))
        strengths = np.array(
            [
                np.average(softmax(self.scores([pairs[n] for n in rows]), axis=1), 0, weights[rows])
                for rows in samples
            ]
        )
        alike = self.scores([ALIKE]).argmax()
        others = np.arange(len(self.owners)) != alike
        strengths[strengths[:, alike].argmax(), others] -= _CLEAR_LEAD
        self.owners = strengths.argmax(axis=0)
        classes, columns = linear_sum_assignment(strengths - strengths.max(axis=0), maximize=True)
        self.owners[columns] = classes

    def traced(self) -> bytes:
        """Return the ONNX graph for one pair of any length, once it has given torch's scores."""
        self.cpu().eval()
        pairs = [self._random_pair(n) for n in (2, self._longest // 8, self._longest)]
        # The tracer warns of each test of a shape, and the longest pair is cut.
        with _quietly(), warnings.catch_warnings(action="ignore"), torch.no_grad():
            expected = np.concatenate([self.scores([pair]) for pair in pairs])
            try:
                # On a short pair, a design may skip steps, as ModernBERT does its sliding window.
                graph = self._export(pairs[-1])
                found = ServedNetwork(graph, self._description).scores(pairs, n_jobs=1)
                np.testing.assert_allclose(found, expected, _TOLERANCE, _TOLERANCE)
            # Neither the exporter nor the runtime has a base class for its errors.
            except Exception as error:
                raise ValueError(
                    f"Cannot serve {self.name}: its design, {self.network.config.model_type}, does "
                    "not convert to an ONNX graph that gives the same scores. Choose another "
                    "model, or give it to CrossEncoderScores."
                ) from error
        return graph

    def _random_pair(self, n_tokens: int) -> Pair:
        ids = np.random.default_rng(0).integers(self.tokeniser.get_vocab_size(), size=(2, n_tokens))
        first, second = self.tokeniser.decode_batch(ids.tolist())
        return first, second

    def _export(self, example: Pair) -> bytes:
        with io.BytesIO() as stream:
            torch.onnx.export(
                self,
                tuple(self._padded([encode(self.tokeniser, example)])[:2]),
                stream,
                input_names=list(INPUTS),
                dynamic_axes={name: {1: "tokens"} for name in INPUTS},
                opset_version=17,
                # The newer exporter takes minutes. pyproject.toml keeps to releases with this one.
                dynamo=False,
            )
            return stream.getvalue()

    def served(self) -> ServedNetwork:
        return ServedNetwork(quantised(self.traced()), self._description)


@contextmanager
def _quietly() -> Iterator[None]:
    """Keep back the library's report that a new head is new, and bars that nobody watches."""
    logging = transformers.utils.logging
    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not is_watched():
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()
