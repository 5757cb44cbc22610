"""Untrained networks of the real designs, small enough to fine-tune in every test."""

import random

COLOURS = ["red", "green", "blue", "black", "white"]
FILLERS = ["a", "the", "box", "is", "was", "not", "here", "now", "."]
SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
SIZES |= {"intermediate_size": 64, "max_position_embeddings": 64, "initializer_range": 0.1}
DESIGNS = {
    "bert": {},
    "distilbert": {"hidden_dim": 64},
    "deberta-v2": {
        "relative_attention": True,
        "share_att_key": True,
        "pos_att_type": ["p2c", "c2p"],
        "position_buckets": 16,
        "position_biased_input": False,
        "norm_rel_ebd": "layer_norm",
    },
    # Its positions start after this number.
    "roberta": {"pad_token_id": 1},
    # Its second layer sees only 12 tokens each way.
    "modernbert": {
        "num_hidden_layers": 2,
        "local_attention": 24,
        "classifier_pooling": "mean",
        "initializer_range": 0.3,
        "reference_compile": False,
        **{f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")},
    },
}


def save_tiny_network(folder, design="bert", n_outputs=None, *, unigram=False):
    """With no number of outputs it is a plain encoder. DeBERTa's real tokeniser is a unigram."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    vocabulary = {word: n for n, word in enumerate([*special, *COLOURS, *FILLERS])}
    tokeniser = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokeniser.normalizer = normalizers.Lowercase()
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    if unigram:
        tokeniser = Tokenizer(models.Unigram([(word, -1.0) for word in vocabulary], 1))
        tokeniser.normalizer = normalizers.NFKC()
        tokeniser.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokeniser.add_special_tokens(special)
    tokeniser.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    inputs = ["input_ids", "attention_mask"] + ["token_type_ids"] * (design == "bert")
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokeniser, pad_token="[PAD]", model_input_names=inputs
    ).save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        design, vocab_size=len(vocabulary), num_labels=n_outputs or 2, **SIZES | DESIGNS[design]
    )
    kind = transformers.AutoModelForSequenceClassification if n_outputs else transformers.AutoModel
    with torch.random.fork_rng():
        torch.manual_seed(0)
        kind.from_config(config).save_pretrained(folder)
    return folder


def colour_pairs(count, n_colours=2, seed=0):
    """Return pairs whose label is the colour that one of the texts names."""
    rng = random.Random(seed)

    def words():
        return " ".join(rng.choices(FILLERS[:-1], k=rng.randint(1, 6)))

    y = [COLOURS[n % n_colours] for n in range(count)]
    return [(words(), f"{words()} {colour} {words()}") for colour in y], y
