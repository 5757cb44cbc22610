"""Compile the built-in lexicon. Needs NLTK's wordnet and wordnet_ic data."""

from nltk.corpus import wordnet, wordnet_ic

from textsim._base.artefacts import LEXICON, shipped_path
from textsim._lexicon.compiler import compile_lexicon

# The first is the default: they tie in benchmarks/paper_settings.py, and Brown is customary.
TABLES = ("brown", "bnc", "semcor")

if __name__ == "__main__":
    tables = {name: wordnet_ic.ic(f"ic-{name}.dat") for name in TABLES}
    compile_lexicon(wordnet, shipped_path(LEXICON), ic=tables)
