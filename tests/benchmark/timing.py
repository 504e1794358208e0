"""Clocks for whole processes and for calls."""

import statistics
import subprocess
import sys
import time

# A fresh, small parent, because a child's peak memory starts at that of the process that forks it.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))
"""


def time_processes(commands, repeats, status=0):
    """Median seconds and peak megabytes of each command. They take turns, so that all meet the same load."""
    runs = [[] for _ in commands]
    for _ in range(repeats):
        for command, own in zip(commands, runs, strict=True):
            said = subprocess.run([sys.executable, "-S", "-c", _MEASURE, *map(str, command)], stdout=subprocess.PIPE)
            seconds, megabytes, code = map(float, said.stdout.split())
            if code != status:
                raise SystemExit(f"{command} exited with {code:g}")
            own.append((seconds, megabytes))
    return [(statistics.median(run[0] for run in own), max(run[1] for run in own)) for own in runs]


def time_calls(calls, repeats):
    runs = [[] for _ in calls]
    for _ in range(repeats):
        for call, own in zip(calls, runs, strict=True):
            start = time.perf_counter()
            call()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in runs]


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
