"""The other libraries that the benchmarks run. Each function imports only its own."""

from pathlib import Path


def minilm():
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    return lambda texts: encoder.encode(texts, normalize_embeddings=True, show_progress_bar=False)


def wordllama():
    import wordllama

    folder = Path(wordllama.__file__).parent
    encoder = wordllama.WordLlama.load(cache_dir=folder, disable_download=True)
    return lambda texts: encoder.embed(texts, norm=True)


def character_tfidf(texts):
    """Return runs of one to three characters, weighted by these very texts."""
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import TfidfVectorizer

    return csr_array(TfidfVectorizer(analyzer="char", ngram_range=(1, 3)).fit_transform(texts))


def cosine_of(encode):
    def score(pairs):
        vectors = encode([text for pair in pairs for text in pair])
        return (vectors[::2] * vectors[1::2]).sum(axis=1)

    return score
