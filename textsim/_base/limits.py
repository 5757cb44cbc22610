"""Limits on input, set well above real use so that absurd input is refused quickly."""

MAX_TEXT_CHARACTERS = 200_000
MAX_LINE_BYTES = 16 * 2**20
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_VECTOR_FILE_BYTES = 32 * 2**30
