"""Fuzzes the parsers, and prints a line for each target.

The fuzzer's folder keeps corpus/ from one long run to the next, and gets logs/ and findings/.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import seeds

# Inputs of these take a thousand times as long.
SLOW = {"stretched", "entries"}
SHORT_RUNS = 1000
LONGEST_INPUT = {"tar": 4096, "npz": 2048, "zip": 2048, "stretched": 512, "entries": 28}


def fuzz(options, target, inputs):
    home = options.fuzzer.parent
    # Writers wait for the disk, unless their folder is in memory.
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None) as work:
        corpus = home / "corpus" / target if options.seconds else Path(work, "corpus")
        corpus.mkdir(parents=True, exist_ok=True)
        for k, seed in enumerate(inputs):
            (corpus / f"seed-{k}").write_bytes(seed)
        words = Path(work, "words")
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in seeds.WORDS)
        words.write_text("".join(f'"{word}"\n' for word in escaped))
        runs = 20 if target in SLOW else SHORT_RUNS
        flags = [f"-max_total_time={options.seconds}"]
        flags = flags if options.seconds else ["-seed=1", f"-runs={runs}"]
        flags += [f"-max_len={LONGEST_INPUT.get(target, 1024)}", f"-dict={words}", "-timeout=25"]
        flags += [f"-artifact_prefix={home}/findings/{target}-", "-print_funcs=0"]
        result = subprocess.run(
            [options.fuzzer, f"--target={target}", *flags, corpus],
            env={"PATH": os.environ["PATH"], "TMPDIR": work},
            stderr=subprocess.PIPE,
            errors="replace",
            check=False,
        )
    (home / "logs" / target).write_text(result.stderr)
    runs, edges = [("0", "0"), *re.findall(r"^#(\d+).* cov: (\d+)", result.stderr, re.M)][-1]
    print(f"{target:11} {runs:>9} runs {edges:>5} edges", "FAILED" if result.returncode else "ok")
    if result.returncode:
        print(*[line for line in result.stderr.splitlines() if line[:1] != "#"][-40:], sep="\n")
    sys.stdout.flush()
    return result.returncode == 0


def main():
    inputs = seeds.by_target()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzer", type=lambda path: Path(path).resolve())
    parser.add_argument("--seconds", type=int, default=0, help="for each; 0 is a short seeded run")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--target", nargs="+", choices=inputs, default=list(inputs))
    options = parser.parse_args()
    for folder in "logs", "findings":
        (options.fuzzer.parent / folder).mkdir(exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda name: fuzz(options, name, inputs[name]), options.target))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
