"""Where each corpus file is published, pinned to a commit and a checksum."""

from typing import NamedTuple


class Source(NamedTuple):
    """A published file: its folder under the data home, its address and its SHA-256."""

    folder: str
    url: str
    sha256: str


_HOST = "https://raw.githubusercontent.com"
_BANKING = (
    f"{_HOST}/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b"
    "/banking_data"
)
_MSRP = (
    f"{_HOST}/wasiahmad/paraphrase_identification/88b208d0d094ab945d2401d9393531be1fec0076"
    "/dataset/msr-paraphrase-corpus"
)
_NLTK = f"{_HOST}/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora"
_PAWS = f"{_HOST}/mizt07/paraphrase-generation/cafd8a31128a70bfcafff4cec6135ab5d4517c30/data/paws"
_SICK = f"{_HOST}/brmson/dataset-sts/e1d3375f5b3bc24f21aa4e46f96eb379e9fc1081/data/sts/sick2014"
_STSB = f"{_HOST}/PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data"
_WORDS = f"{_HOST}/benathi/word2gm/56bda7d964b2eede9b0280e7b9a3b9cdbb06fa38/evaluation_data"

# For each folder and address, the files there with their SHA-256.
_PUBLISHED = {
    ("rte", _NLTK): {
        "rte.zip": "2f806ead4d53171601254747c3b7c97d758e63a6ef54e3c010a6d62885ab214a",
    },
    ("msrp", _MSRP): {
        "msr_paraphrase_train.txt": (
            "61a88818ec384d8465297dda1883b469f1b22d442ab90183d13e06233b180591"
        ),
        "msr_paraphrase_test.txt": (
            "0360d0d3427a0ae14882e2b3a799df0fab6cb5203d5e8ee481949283da62acb6"
        ),
    },
    ("banking77", _BANKING): {
        "train.csv": "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
        "test.csv": "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
    },
    ("paws", _PAWS): {
        "dev.tsv": "ea2ac6cfbd1eec4788504576a710856d713e9fa244f108f49755453a40acebdb",
        "test.tsv": "da26f2c41c2bca65438360c4f4ad4b752bdf298faee41d746df6ed5a277f5eb8",
    },
    ("sick", _SICK): {
        "SICK_train.txt": "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e",
        "SICK_trial.txt": "5a88cfb62f8c6bd2a3cce0f2421ba2cb8c2be5ab4a800f6f01e2c64aafb7db56",
    },
    ("words", _WORDS): {
        "multiple_datasets/EN-RG-65.txt": (
            "24b6856dbd54357ac7a14ab00c86073dcdf88be2a0914bcf30500845f9e4c147"
        ),
        "multiple_datasets/EN-YP-130.txt": (
            "4b963f0771ba8cf1d378de8cd43387c31eae34a5e57e2de3685c53fc2cdd9a73"
        ),
        "multiple_datasets/EN-MTurk-287.txt": (
            "a9ae3a9decb75a9700fe0cf18b048c1344774d9f40e0196baf8e34d4cd9d1ce5"
        ),
        "wordsim353/combined.csv": (
            "49ff6433ae68abe716fb66433fd870483e289a7a8c74531f59eca847d103fff3"
        ),
        "SimLex-999/SimLex-999.txt": (
            "ca00ff8515a36cde32d13c2b83def23f5a167b67db93ebfcfb7dae039ba22c0b"
        ),
        "MEN/MEN_dataset_lemma_form_full": (
            "d13c9c666691944c29aa4bdee7128fa69eb5f9734603f8c6048d1bc2ca08465a"
        ),
        "MEN/MEN_dataset_lemma_form.dev": (
            "d7b1b92001d901dc152fa6ab019f061e6494115141f96215ed0bc88dd98f65c1"
        ),
        "MEN/MEN_dataset_lemma_form.test": (
            "8ed8355642271c67f6f4be26ada5192faff54093651d486f0620bbd9ccfeeeda"
        ),
        "simverb/data/SimVerb-3500.txt": (
            "b58f68454cf9354b94ecd8bfd778ff2cc784a25fc7dca02bc695319ad2b4157e"
        ),
        "simverb/data/SimVerb-500-dev.txt": (
            "33f8998ac40478ab1e271cf10d2097c2e5de4d9780c6644ff054a601d892d791"
        ),
        "simverb/data/SimVerb-3000-test.txt": (
            "4e689048a940833239733e91a313715a49e9ecb958cd6c98069bbd103f1a066f"
        ),
    },
    ("stsb", _STSB): {
        "stsb-en-train.csv": "e1e84fec60bbb598735552f54a35f4949904a484750fd2cb11e2720e49f63da6",
        "stsb-en-dev.csv": "d29586e96558c4eb52cf5ea5d14e9c24d3bf0e44f111b017caba43a5adc33226",
        "stsb-en-test.csv": "11523b625219e94e9ca05d2816b5f02cac1614c5894fe657376fa0806378d053",
        "stsb-de-train.csv": "7a393283b1ec86d9919452bd793db2938831169b29f1584660c3d20e2ee2a53e",
        "stsb-de-dev.csv": "40ddf84ce3d2dfb957e11687edea30e5567c542219998f906ee552cfd3ef6769",
        "stsb-de-test.csv": "a92ce1015b201a342784ab7e34e024ceb0a0eeb479231fbadd05f756afb817fd",
        "stsb-es-train.csv": "c0b1e809c1d5e51f95e90753656a371a5c92fff9f459ba01be20ce23f3ecc8b4",
        "stsb-es-dev.csv": "7afece0711add2fb35bc65874bdf0fbbacbd5c784ebb3b926f4099f3989317d4",
        "stsb-es-test.csv": "2b6f60e63f19806436cdfd8fe314f91144f97e403d1d50f20ff9ffcb323d5b2f",
        "stsb-zh-train.csv": "6d44b5faa6c88e76f0c5f39fcd5963622c121b1d106f139a33b5b1df24c20ce2",
        "stsb-zh-dev.csv": "f24a3580938f840d82ee3d520de3af2be355b389850f21d0cc5c228ba3f6cdc9",
        "stsb-zh-test.csv": "a583195cb30b9d99ae5fe1d03cd3e544c4c2a1c48d27713fb0686c7bae9fbb19",
    },
}
SOURCES = {
    path.rpartition("/")[2]: Source(folder, f"{address}/{path}", sha256)
    for (folder, address), files in _PUBLISHED.items()
    for path, sha256 in files.items()
}
