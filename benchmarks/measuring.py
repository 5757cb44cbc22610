"""What the benchmarks share. Peak memory is read as Linux reports it."""

import os
import subprocess
import sys
import time


def timed(function, *arguments, **options):
    """Return a call's result and its seconds."""
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def run_python(*arguments):
    """Run a fresh interpreter. Return its output, its seconds and its peak megabytes."""
    # A child's peak starts at its parent's size, so a small process in between starts it.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", launcher, sys.executable, *map(os.fspath, arguments)]
    lines = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True
    ).stdout.splitlines()
    seconds, kilobytes = map(float, lines.pop().split())
    return "\n".join(lines), seconds, kilobytes / 1024
