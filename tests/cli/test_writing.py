"""axeb convert, and what becomes of each kind of target."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

from market import parse, text
from support import HostTest, not_as_root

SMALL = "gen:poisson5:2"


class Convert(HostTest):
    def test_every_form_is_kept(self):
        values = {"real": " 0.5", "complex": " 0.5 -2", "integer": " 7", "pattern": ""}
        files = [
            text(f"{layout} {field} {symmetry}", *lines)
            for field, v in values.items()
            for symmetry, count in [("general", 4), ("symmetric", 3), ("skew-symmetric", 1)]
            for layout, lines in [
                ("coordinate", ["2 2 1", "2 1" + v]),
                ("array", ["2 2", *[v] * count]),
            ]
            if field != "pattern" or (layout == "coordinate" and count > 1)
        ]
        files.append(text("coordinate complex hermitian", "2 2 1", "2 1 1 2"))
        files.append(text("array complex hermitian", "2 2", "1 0", "2 3", "4 0"))
        for content in files:
            with self.subTest(parse(content).form):
                self.axeb("convert", self.write("a.mtx", content), "b.mtx")
                self.assertEqual(self.read("b.mtx"), parse(content))

    def test_flags_choose_another_form(self):
        self.axeb("convert", SMALL, "a.mtx")
        for form in "array integer general", "array complex hermitian", "coordinate real general":
            layout, field, symmetry = form.split()
            flags = "--layout", layout, "--field", field, "--symmetry", symmetry
            report = self.json("convert", "a.mtx", "b.mm.gz", *flags)
            self.assertEqual(report["field"], field)
            self.assertEqual(self.read("b.mm.gz").form, form)
            self.assertEqual(self.read("b.mm.gz").nonzeros(), self.read("a.mtx").entries)

    def test_values_that_outgrow_the_field_become_real(self):
        for value, content in [
            (2, text("coordinate pattern general", "1 1 2", "1 1", "1 1")),
            (2.0**63, text("coordinate integer general", "1 1 1", "1 1 9223372036854775807")),
        ]:
            a = self.load("-", input=content)
            self.assertEqual((a.form, a.entries), ("coordinate real general", {(0, 0): value}))

    def test_a_form_that_would_lose_values_is_refused(self):
        name = self.write("a.mtx", text("coordinate complex general", "2 2 1", "1 2 1 1"))
        for source, flag, cause in [
            (name, "--field=real", "row 1, column 2"),
            (name, "--symmetry=hermitian", "row 1, column 2"),
            ("gen:convdiff7:2", "--field=integer", "as integer"),
            (SMALL, "--field=pattern", "as pattern"),
            (SMALL, "--symmetry=skew-symmetric", "as skew-symmetric"),
            (SMALL, "--layout=dense", "coordinate|array"),
        ]:
            self.assertIn(cause, self.refusal("convert", source, "b.mtx", flag))
        self.assertEqual(self.files(), ["a.mtx"])

    def test_the_name_must_tell_the_format(self):
        self.assertIn(".mtx", self.refusal("convert", SMALL, "b.mat"))


class Targets(HostTest):
    def test_permissions_follow_the_umask_or_the_earlier_file(self):
        path = self.folder / "b.mtx"
        self.axeb("convert", SMALL, path, umask=0o027)
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o640)
        path.chmod(0o604)
        self.axeb("convert", SMALL, path)
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o604)

    @not_as_root
    def test_a_read_only_file_stays(self):
        (self.folder / self.write("b.mtx", "earlier")).chmod(0o444)
        self.assertIn("Permission denied", self.refusal("convert", SMALL, "b.mtx", exit_code=3))

    def test_a_link_is_followed_and_kept(self):
        (self.folder / "inner").mkdir()
        link = self.folder / "inner" / "link.mtx"
        link.symlink_to("../real.mtx")
        for side in 2, 3:  # the link dangles at first
            self.axeb("convert", f"gen:poisson5:{side}", link)
            self.assertTrue(link.is_symlink())
            self.assertEqual(self.read("real.mtx").rows, side * side)

    def test_a_pipe_is_written_directly(self):
        pipe = self.folder / "pipe"
        os.mkfifo(pipe)
        with ThreadPoolExecutor() as pool:
            run = pool.submit(self.axeb, "convert", SMALL, pipe, timeout=10)
            self.assertEqual(parse(pipe.read_text()).rows, 4)
            run.result()
        self.assertTrue(pipe.is_fifo())

    def test_redirected_standard_output_is_appended_to(self):
        log = self.folder / self.write("log", "earlier\n")
        with log.open("a") as file:
            self.axeb("convert", SMALL, "/dev/stdout", stdout=file)
        self.assertEqual(log.read_text(), "earlier\n" + self.axeb("convert", SMALL, "-").stdout)

    def test_an_unwritable_output_is_found_before_the_input_is_read(self):
        (self.folder / "folder.mtx").mkdir()
        for name in "absent/x.mtx", "folder.mtx":
            message = self.refusal("solve", "absent.mtx", "-o", name, exit_code=3)
            self.assertIn(f"cannot write {name}", message)
