"""Times the whole process of `axeb solve` on files of 1000 rows, from its start to its exit.

    python3 bench/startup.py build/axeb [FILE...] [--repeat N]

The cases take turns, with their files in the page cache, and every run must end as solved. A run of
`axeb --version` shows what starting a process costs here. Files become extra cases.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# A name, the problem that its file holds, and options. The ending gives the format.
CASES: list[tuple[str, str, list[str]]] = [
    ("poisson7.mtx", "gen:poisson7:10", []),
    ("convdiff7.mtx", "gen:convdiff7:10", []),
    ("poisson27.mtx.gz", "gen:poisson27:10", []),
    ("mesh.mtx", "gen:mesh:1000", []),
    ("mesh.mtx", "gen:mesh:1000", ["--method=direct"]),
    ("dense.npy", "gen:random:1000", []),
    ("dense.mtx", "gen:random:1000", []),
]


def run(command: list[str]) -> tuple[float, str]:
    """The milliseconds that it took, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    milliseconds = 1e3 * (time.perf_counter() - start)
    if done.returncode != 0:
        sys.exit(f"{command} exited with {done.returncode}")
    return milliseconds, done.stdout


def make_commands(axeb: str, folder: Path, files: list[Path]) -> dict[str, list[str]]:
    commands = {"--version": [axeb, "--version"]}
    for name, problem, options in CASES:
        run([axeb, "convert", problem, str(folder / name)])
        commands[" ".join([name, *options])] = [
            axeb,
            "solve",
            "--json",
            str(folder / name),
            *options,
        ]
    return commands | {
        ascii(str(file)): [axeb, "solve", "--json", "--", str(file)] for file in files
    }


def describe(output: str) -> str:
    if not output.startswith("{"):
        return ""
    report = json.loads(output)
    return f"{report['rows']:6} {report['nnz']:8}  {report['method']:9} {report['device']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("axeb")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--repeat", type=int, default=21)
    arguments = parser.parse_args()
    if arguments.repeat < 1:
        parser.error("--repeat takes a count from 1 up")

    with tempfile.TemporaryDirectory() as folder:
        commands = make_commands(arguments.axeb, Path(folder), arguments.files)
        rounds = [[run(command) for command in commands.values()] for _ in range(arguments.repeat)]

    width = max(map(len, commands))
    print(f"{'case':{width}} median ms   least    most   rows  entries  method    device")
    for name, runs in zip(commands, zip(*rounds)):
        times = [milliseconds for milliseconds, _ in runs]
        figures = f"{statistics.median(times):9.1f} {min(times):7.1f} {max(times):7.1f}"
        print(f"{name:{width}} {figures} {describe(runs[0][1])}")


if __name__ == "__main__":
    main()
