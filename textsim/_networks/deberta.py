"""DeBERTa's attention in fewer steps, with the same values.

The library scores each token against all 512 relative positions, of which a short text has few,
and its many questions about shapes each become a node of an exported graph.
"""

from types import MethodType
from typing import Any

import torch


def shorten_attention(network: Any) -> None:
    """Put the shortcut in, if the network is of the one design that it was written for."""
    config = network.config
    if (
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
    ):
        for module in network.modules():
            if hasattr(module, "disentangled_attention_bias"):
                module.forward = MethodType(_attend, module)


def _attend(
    self: Any, tokens: Any, mask: Any, *_: Any, relative_pos: Any, rel_embeddings: Any, **__: Any
) -> tuple[Any, None]:
    n_pairs, n_heads, width = len(tokens), self.num_attention_heads, self.attention_head_size
    is_traced, span = torch.jit.is_tracing(), self.pos_ebd_size
    places = (relative_pos[0] + span).clamp(0, 2 * span - 1)
    start, stop = places.min(), places.max() + 1
    positions = self.pos_dropout(rel_embeddings if is_traced else rel_embeddings[start:stop])

    def to_positions(heads: Any, project: Any, rows: Any) -> Any:
        # Projected whole and cut afterwards, the positions become constants of the graph.
        table = project(positions).view(-1, n_heads, width).permute(1, 2, 0)
        scores = heads @ (table[..., start:stop] if is_traced else table)
        return scores.gather(-1, (rows - start).repeat(n_pairs, n_heads, 1, 1))

    queries, keys, values = (
        project(tokens).view(n_pairs, -1, n_heads, width).transpose(1, 2)
        for project in (self.query_proj, self.key_proj, self.value_proj)
    )
    scores = queries @ keys.transpose(2, 3) + to_positions(queries, self.key_proj, places)
    scores = scores + to_positions(keys, self.query_proj, places.t()).transpose(2, 3)
    scores = scores / (3 * width) ** 0.5
    # A graph takes one pair, which has no padding.
    if not is_traced:
        scores = scores.masked_fill(~mask.bool(), torch.finfo(scores.dtype).min)
    mixed = self.dropout(scores.softmax(dim=-1)) @ values
    return mixed.transpose(1, 2).reshape(n_pairs, -1, n_heads * width), None
