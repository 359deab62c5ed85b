"""The man page, rendered, has what --help has, and each shell completes a command line.

AXEB names the command, and AXEB_MANUAL the folder where the build has put those files.
"""

from __future__ import annotations

import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

MANUAL = Path(os.environ["AXEB_MANUAL"])


def output_of(*command: str, cwd: str | None = None) -> str:
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=60, check=True)
    assert not done.stderr, done.stderr
    return done.stdout


def help_of(*command: str) -> str:
    return output_of(os.environ["AXEB"], *command, "--help")


COMMANDS = re.findall(r"^  axeb ([a-z]+)", help_of(), flags=re.MULTILINE)


def options_of(command: str) -> set[str]:
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_of(command), flags=re.MULTILINE))


@unittest.skipUnless(shutil.which("groff"), "there is no groff")
class ManPage(unittest.TestCase):
    def test_it_has_each_line_of_the_help(self) -> None:
        page = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", str(MANUAL / "axeb.1"))
        squeezed = "".join(page.split())
        self.assertIn("solve", COMMANDS)
        for command in COMMANDS:
            for line in help_of(command).splitlines()[1:]:
                if not line.startswith("Options"):
                    self.assertIn("".join(line.split()), squeezed, line)


class Completion:
    """What every shell must do. `offers` gives the words that it lists for a line."""

    def offers(self, line: str) -> set[str]:
        raise NotImplementedError

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = folder.name
        for name in ["plant.mtx", "plate.mtx"]:
            Path(cls.folder, name).touch()

    def test_commands(self) -> None:
        self.assertEqual(self.offers("axeb "), set(COMMANDS))

    def test_options(self) -> None:
        for command in COMMANDS:
            self.assertEqual(self.offers(f"axeb {command} --"), options_of(command))

    def test_values(self) -> None:
        self.assertEqual(self.offers("axeb solve A --device c"), {"cpu", "cuda"})
        self.assertEqual(self.offers("axeb solve --precond=ilu"), {"ilu0", "iluk", "ilut"})
        self.assertEqual(self.offers("axeb factor "), {"lu", "qr", "ilu0"})
        self.assertEqual(self.offers("axeb solve --rtol pla"), set())

    def test_files(self) -> None:
        for start in ["solve", "solve --json A", "solve A -o", "factor --threads 2 lu", "info"]:
            self.assertEqual(self.offers(f"axeb {start} pla"), {"plant.mtx", "plate.mtx"}, start)

    def test_generated_problems(self) -> None:
        offers = {word.removeprefix("gen:") for word in self.offers("axeb info gen:poisson")}
        self.assertEqual(offers, {"poisson5:", "poisson7:", "poisson27:"})


class OnTerminal(Completion):
    """For a shell that completes only what is typed. Its `setup` makes Ctrl-T list the offers."""

    shell: tuple[str, ...]
    setup: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.terminal, other_end = pty.openpty()
        shell = subprocess.Popen(
            cls.shell,
            **dict.fromkeys(["stdin", "stdout", "stderr"], other_end),
            cwd=cls.folder,
            env={"PATH": os.environ["PATH"], "TERM": "dumb", "COLUMNS": "500", "LINES": "500"},
            start_new_session=True,
        )
        os.close(other_end)
        for step in [shell.wait, shell.kill]:
            cls.addClassCleanup(step)
        cls.addClassCleanup(os.close, cls.terminal)
        cls.type(f"PS1=; {cls.setup}\n")

    @classmethod
    def type(cls, keys: str) -> str:
        """Returns what the terminal shows until the shell has dealt with the keys."""
        os.write(cls.terminal, f"{keys}echo fini''shed\n".encode())
        shown = b""
        while b"finished" not in shown:
            assert select.select([cls.terminal], [], [], 60)[0], shown
            shown += os.read(cls.terminal, 65536)
        return shown.decode()

    def offers(self, line: str) -> set[str]:
        # Ctrl-U would clear the line too, but the terminal may act on it before the shell does.
        rows = self.type(f"{line}\x14\x01\x0b").splitlines()
        listed = [row for row in rows if not re.search("axeb |fini|shed", row)]
        return {word.rstrip("=") for row in listed for word in row.split()}


class Bash(OnTerminal, unittest.TestCase):
    shell = ("bash", "--norc", "-i")
    setup = (
        f"source '{MANUAL}/axeb.bash'; bind '\"\\C-t\": possible-completions';"
        "bind 'set page-completions off'; unset HISTFILE"
    )


@unittest.skipUnless(shutil.which("zsh"), "there is no zsh")
class Zsh(OnTerminal, unittest.TestCase):
    shell = ("zsh", "-f", "-i")
    setup = (
        f"mkdir .f; cp '{MANUAL}/axeb.zsh' .f/_axeb; fpath=($PWD/.f $fpath); autoload compinit;"
        "compinit -u -D; zstyle '*' verbose no; bindkey -e '^T' list-choices;"
        "unsetopt prompt_sp; unset zle_bracketed_paste"
    )


@unittest.skipUnless(shutil.which("fish"), "there is no fish")
class Fish(Completion, unittest.TestCase):
    def offers(self, line: str) -> set[str]:
        script = "source $argv[1]; complete -C $argv[2]"
        home = [f"{name}={self.folder}/.home" for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME"]]
        fish = ["env", *home, "fish", "-c", script, str(MANUAL / "axeb.fish"), line]
        rows = output_of(*fish, cwd=self.folder).splitlines()
        return {row.split("\t")[0].rpartition("=")[2] for row in rows}


if __name__ == "__main__":
    unittest.main()
