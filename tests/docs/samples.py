"""Finds the fenced blocks of a page, and runs them against an install. See docs/tests.md."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FRAMES = Path(__file__).resolve().parent / "frames"
BUILD = Path(os.environ["AXEB_BUILD"])

NOT_CODE = {"text", "json"}
MARKS = {"within", "file", "prints", "needs", "by"}


class SampleError(AssertionError):
    pass


@dataclass
class Sample:
    line: int
    language: str
    marks: dict[str, str]
    code: str

    @property
    def program(self) -> str:
        """The code within its frame, if it has one."""
        if "within" not in self.marks:
            return self.code
        frame = (FRAMES / f"{self.marks['within']}.in").read_text()
        return frame.replace("@sample@", textwrap.indent(self.code, "    "))


def samples_in(text: str) -> list[Sample]:
    samples = []
    for block in re.finditer(r"^ *```(\w*)([^\n]*)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        marks = dict(word.partition("=")[::2] for word in shlex.split(block[2]))
        line = text.count("\n", 0, block.start()) + 1
        if block[1] not in NOT_CODE:
            samples.append(Sample(line, block[1], marks, textwrap.dedent(block[3])))
    return samples


class Install:
    """axeb under a prefix, and the environment of someone who uses it there."""

    def __init__(self, prefix: Path) -> None:
        self.environment = {**os.environ, "DESTDIR": "", "PREFIX": str(prefix)}
        self.run([os.environ.get("CMAKE", "cmake"), "--install", BUILD, "--prefix", prefix], BUILD)
        self.lib = next(prefix.rglob("libaxeb.so")).parent
        if not (prefix / "lib").exists():
            (prefix / "lib").symlink_to(self.lib)

        # Ranks stay on this machine, however few cores it has.
        path, launcher = os.environ["PATH"], str(ROOT / "tests/mpirun.sh")
        mpirun = prefix / "bin/mpirun"
        mpirun.write_text(
            '#!/bin/sh\n[ "$1" = -np ] && shift || exit\n'
            f'PATH={shlex.quote(path)}:"$PREFIX/bin" exec sh {shlex.quote(launcher)} "$@"\n'
        )
        mpirun.chmod(0o755)
        self.environment["PATH"] = f"{prefix}/bin:{path}"
        self.environment["PKG_CONFIG_PATH"] = f"{self.lib}/pkgconfig"

    def run(self, command: list[str | Path], folder: Path) -> str:
        done = subprocess.run(
            command,
            cwd=folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        if done.returncode != 0:
            raise SampleError(f"{command} ended with {done.returncode}:\n{done.stdout}")
        return done.stdout

    def lack_for(self, sample: Sample) -> str | None:
        """What this build would need for the sample, and has not."""
        text = f"{sample.language} {sample.program}"
        if re.search(r"mpirun|axeb[_-]mpi", text) and not (self.lib / "libaxeb_mpi.so").exists():
            return "a build with MPI"
        if "fortran" in text and not (self.lib / "libaxeb_fortran.so").exists():
            return "a build with Fortran"
        if sample.language == "python" and not any(BUILD.glob("python/axeb/*.so")):
            return "a build with the Python package"
        return None


class Reader:
    """Someone who follows one page from the top, in a folder with the files that pages name."""

    def __init__(self, install: Install, folder: Path) -> None:
        self.install, self.folder = install, folder
        self.python = ""
        (folder / "build").symlink_to(BUILD)
        shutil.copy(ROOT / "examples/time_steps.c", folder / "program.c")
        shutil.copy(ROOT / "examples/hanging_chain.f90", folder / "program.f90")
        self.shell(
            "for A in A.mtx A.npz a.mtx.gz; do axeb convert gen:poisson5:6 $A; done;"
            "for b in b.mtx b.csv; do axeb convert gen:random:36x1 $b; done"
        )

    def shell(self, script: str, *flags: str) -> str:
        return self.install.run(["bash", "-eu", *flags, "-c", script], self.folder)

    def follow(self, sample: Sample) -> str | None:
        """Returns what the sample needs if it was not run."""
        if not hasattr(self, f"take_{sample.language}") or set(sample.marks) - MARKS:
            raise SampleError("the fence needs a known language and marks; see docs/tests.md")
        if lack := self.install.lack_for(sample):
            return lack
        if "file" in sample.marks:
            (self.folder / sample.marks["file"]).write_text(sample.code)
        output = getattr(self, f"take_{sample.language}")(sample)
        if "prints" in sample.marks and sample.marks["prints"] not in output:
            raise SampleError(f"it printed:\n{output}")
        return sample.marks.get("needs")

    def take_c(self, sample: Sample) -> str:
        if "by" in sample.marks:
            if sample.marks["by"] != "test_moving":
                raise SampleError("only test_moving takes samples from a page")
            return ""
        flags = f"-std=c11 -Wall -Werror -I{shlex.quote(str(FRAMES))}"
        return self.compile(sample, "sample.c", ("${CC:-cc}", "mpicc"), flags, "")

    def take_fortran(self, sample: Sample) -> str:
        return self.compile(sample, "sample.f90", ("${FC:-gfortran}", "mpifort"), "", "-fortran")

    def compile(
        self, sample: Sample, source: str, compilers: tuple[str, str], flags: str, suffix: str
    ) -> str:
        on_ranks = "axeb_mpi" in sample.program
        package = ("axeb-mpi" if on_ranks else "axeb") + suffix
        (self.folder / source).write_text(sample.program)
        self.shell(
            f"{compilers[on_ranks]} {flags} {source} $(pkg-config --cflags --libs {package}) -lm "
            f"-Wl,-rpath,{self.install.lib} -o sample"
        )
        if "needs" in sample.marks:
            return ""
        return self.shell("mpirun -np 2 ./sample" if on_ranks else "./sample")

    def take_python(self, sample: Sample) -> str:
        """A page's samples are one program, which finish() runs. Its lines are the page's."""
        compile(sample.code, "the sample", "exec")
        if "needs" not in sample.marks:
            self.python += "\n" * (sample.line - self.python.count("\n")) + sample.code
        return ""

    def finish(self) -> None:
        if self.python:
            python = ["sh", ROOT / "tests/python/with_packages.sh", sys.executable, BUILD]
            self.install.run([*python, "-c", self.python], self.folder)

    def take_cmake(self, sample: Sample) -> str:
        if "file" not in sample.marks:
            raise SampleError("give it a file, and let a later sample use that")
        return ""

    def take_sh(self, sample: Sample) -> str:
        if "needs" not in sample.marks:
            return self.shell(sample.code, "-o", "pipefail")
        self.shell(sample.code, "-n")
        for line in sample.code.replace("\\\n", " ").splitlines():
            self.check_names(shlex.split(line, comments=True))
        return ""

    def check_names(self, words: list[str]) -> None:
        """Of a command that is not run: make has the target, and axeb's programs the options."""
        makefile = (ROOT / "Makefile").read_text()
        for k, word in enumerate(words[:-1]):
            program = BUILD / word.removeprefix("build/")
            if word == "make" and f"\n{words[k + 1]}:" not in makefile:
                raise SampleError(f"make has no target {words[k + 1]}")
            if program.name in ("axeb", "axeb-bench") and program.exists():
                options = {later.split("=")[0] for later in words[k:] if later.startswith("--")}
                command = [words[k + 1]] if program.name == "axeb" else []
                usage = self.install.run([program, *command, "--help"], self.folder)
                if unknown := options - set(re.findall(r"--[\w-]+", usage)):
                    raise SampleError(f"{word} has no option {unknown}")
                return

    def take_console(self, sample: Sample) -> str:
        """Figures vary, so of each line that is shown, the first word must come in its turn."""
        lines = sample.code.splitlines()
        script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
        output = self.take_sh(Sample(sample.line, "sh", sample.marks, script))
        labels = iter(re.findall(r"^\S+", output, re.MULTILINE))
        shown = re.findall(r"^(?!\$ |\.\.\.)\S+", sample.code, re.MULTILINE)
        if "needs" not in sample.marks and not all(label in labels for label in shown):
            raise SampleError(f"it printed:\n{output}")
        return output
