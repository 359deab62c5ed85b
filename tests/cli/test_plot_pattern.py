"""axeb info --plot, and how any picture is written."""

import random
import resource
from collections import Counter

from market import coordinate_text
from picture import Picture
from support import HostTest


def scattered(rows, cols, count):
    draw = random.Random(1).randrange
    return {(draw(rows), draw(cols)): 1 for _ in range(count)} | {(rows - 1, cols - 1): 1}


class Pattern(HostTest):
    def draw(self, source, *flags):
        self.assertEqual(self.json("info", source, "--plot", "p.svg", *flags)["plot"], "p.svg")
        return Picture((self.folder / "p.svg").read_bytes())

    def draw_entries(self, rows, cols, entries):
        return self.draw(self.write("a.mtx", coordinate_text(rows, cols, entries)))

    def test_a_small_matrix_shows_each_entry_by_its_modulus(self):
        picture = self.draw_entries(3, 4, {(0, 0): -5, (1, 1): 0, (2, 0): 5, (2, 3): 1e-9})
        shades = {(0, 0): "shade5", (1, 1): "zero", (2, 0): "shade5", (2, 3): "shade0"}
        self.assertEqual(picture.cells(), shades)
        self.assertIn("modulus 5 1e-09 stored zero", picture.words)

    def test_moduli_may_span_the_whole_range(self):
        picture = self.draw_entries(2, 2, {(0, 0): 5e-324, (1, 1): 1.7e308})
        self.assertEqual(picture.cells(), {(0, 0): "shade0", (1, 1): "shade5"})

    def test_every_entry_of_a_large_matrix_lies_in_a_drawn_block(self):
        for rows, cols in (225, 225), (5003, 5003), (90001, 7), (40, 30011), (1, 1000):
            with self.subTest(rows=rows, cols=cols):
                entries = scattered(rows, cols, 300)
                picture = self.draw_entries(rows, cols, entries)
                height, width = picture.block()
                blocks = {(i // height, j // width) for i, j in entries}
                self.assertEqual(set(picture.cells()), blocks)
                for alignment, last in ("end", rows), ("middle", cols):
                    ticks = picture.ticks(alignment)
                    self.assertEqual((min(ticks), max(ticks)), (1, last))

    def test_fuller_blocks_are_stronger(self):
        entries = scattered(100, 100, 5000) | scattered(2240, 2240, 500)
        picture = self.draw_entries(2240, 2240, entries)
        self.assertEqual(picture.block(), (10, 10))
        counts, cells = Counter((i // 10, j // 10) for i, j in entries), picture.cells()
        shades = [cells[block] for block in sorted(counts, key=counts.get)]
        self.assertEqual(shades, sorted(shades))
        self.assertRegex(picture.words, rf"10 \d+ to {max(counts.values())} ")

    def test_a_dense_file_looks_like_the_sparse_one(self):
        for rows, cols in (30, 20), (300, 500):
            sparse = self.draw_entries(rows, cols, scattered(rows, cols, 200))
            self.axeb("convert", "a.mtx", "a.npy")
            self.assertEqual(self.draw("a.npy").cells(), sparse.cells())

    def test_a_full_matrix_is_even_up_to_its_short_blocks(self):
        self.assertEqual(len(set(self.draw("gen:random:1001x333").cells().values())), 1)

    def test_empty_matrices(self):
        for rows, cols in (0, 0), (0, 5), (1, 1), (1000, 1000):
            picture = self.draw_entries(rows, cols, {})
            self.assertEqual(picture.cells(), {})
            self.assertIn(", 0 real entries", picture.words)

    def test_millions_of_entries_make_one_small_file_with_any_threads(self):
        one, two = (self.draw("gen:poisson27:56", "--threads", count) for count in "12")
        self.assertEqual((one.cells(), one.words), (two.cells(), two.words))
        self.assertLess(one.size, 20_000)


class Writing(HostTest):
    commands = ("info", "solve")

    def test_the_path_is_checked_before_the_input_is_read(self):
        for command in self.commands:
            refusal = self.refusal(command, "none.mtx", "--plot", "no/p.svg", exit_code=3)
            self.assertIn("no/p.svg", refusal)
            self.assertIn(".svg", self.refusal(command, "none.mtx", "--plot", "p.png"))
        self.assertEqual(self.files(), [])

    def test_an_input_is_never_replaced(self):
        text = coordinate_text(1, 1, {(0, 0): 1})
        self.write("a.svg", text)
        (self.folder / "link.svg").symlink_to("a.svg")
        for command in self.commands:
            for path in "a.svg", "./a.svg", "link.svg":
                self.assertIn("overwrite the input", self.refusal(command, "a.svg", "--plot", path))
        self.assertEqual((self.folder / "a.svg").read_text(), text)

    def test_a_failed_write_leaves_the_earlier_picture(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

        self.write("p.svg", "earlier")
        for command in self.commands:
            arguments = command, "gen:poisson5:5", "--plot", "p.svg"
            report = self.json(*arguments, exit_code=3, preexec_fn=limit)
            self.assertEqual((report["status"], report["plot"]), ("write_error", None))
        self.assertEqual(self.files(), ["p.svg"])
        self.assertEqual((self.folder / "p.svg").read_text(), "earlier")

    def test_standard_output_holds_only_the_picture(self):
        for command in self.commands:
            result = self.axeb(command, "gen:poisson5:5", "--plot", "-")
            self.assertEqual(Picture(result.stdout).title, "gen:poisson5:5")
            self.assertIn("share", self.refusal(command, "gen:poisson5:5", "--plot", "-", "--json"))
