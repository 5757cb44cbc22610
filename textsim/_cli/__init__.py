"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module

import click

from textsim._base.version import __version__

_NAMES = "check compare dedupe duplicates evaluate match predict reproduce train words"
_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")


@click.group(
    commands=[getattr(import_module(f"{__name__}.{name}"), name) for name in _NAMES.split()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="textsim")
def commands() -> None:
    """Tell whether two texts mean the same, or one follows from the other.

    \b
    Examples:
      textsim compare "The shop is shut" "The store is closed"
      textsim check answers.jsonl -o checked.csv --report report.html
      textsim match questions.csv faq.csv -o routed.csv
      textsim dedupe tickets.csv -o unique.csv
      textsim train pairs.csv -o my.textsim
      textsim predict my.textsim new.xlsx -o labelled.xlsx
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and turn whatever stops it into one message and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.errors == "strict":
            stream.reconfigure(errors="backslashreplace")
    try:
        with _exiting_on_signals(), warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda note, *_, **__: click.echo(f"Warning: {note}", err=True)
            # On Windows, click would expand $HOME, %% and * inside the texts to compare.
            commands(arguments, prog_name="textsim", windows_expand_args=False)
    except (ValueError, OSError, ImportError, MemoryError) as error:
        click.echo(f"Error: {_describe(error)}", err=True)
        try:
            sys.stdout.flush()
        except OSError:
            # Otherwise Python would try again at exit, and report a full disk a second time.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Turn a request to end into an exception, so that a half-written file is removed."""
    with ExitStack() as stack:
        for number in signal.Signals:
            # A signal that is ignored, as under nohup, stays ignored.
            if number.name in _ENDING_SIGNALS and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error) or "Out of memory; try a smaller file."
