"""Progress bars: on standard error, and only where someone is watching."""

import sys
from typing import Any


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def progress_bar(description: str, *, total: int | None, unit: str, show: bool = True) -> Any:
    """Return a tqdm bar that stays silent unless it is on a terminal or in a notebook."""
    from tqdm import tqdm

    return tqdm(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=True,
        leave=False,
        disable=not (show and is_watched()),
    )
