"""Text from users stays text: on terminals, and in SVG, JSON and CSV."""

import csv
import os

from picture import ELEMENTS, Picture
from support import HostTest

MATRIX = "%%MatrixMarket matrix coordinate real general\n% =1+1\n2 2 2\n1 1 -2\n2 2 4\n"

# A name, and how people are shown it.
NAMES = {
    b"<b onload='x'>&amp;\"]]><!--": "<b onload='x'>&amp;\"]]><!--",
    b"%s%n\\ =+-@": "%s%n\\ =+-@",
    b"\x1b[31m\x07\r\n\t\x7f": r"\x1b[31m\x07\x0d\x0a\x09\x7f",
    b"\xff\xc0\xaf\xed\xa0\x80\xe2\x82": r"\xff\xc0\xaf\xed\xa0\x80\xe2\x82",
    "\u009b\u202e\u2028\uffff".encode(): r"\xc2\x9b\xe2\x80\xae\xe2\x80\xa8\xef\xbf\xbf",
    "\u00e9\u884c\U0001f600".encode() * 25: "\u00e9\u884c\U0001f600" * 25,
}


class Text(HostTest):
    commands = ("info", "solve")

    def assert_printable(self, output):
        self.assertTrue(output.replace("\n", "").isprintable(), ascii(output))

    def test_names_in_reports_and_pictures(self):
        for name, shown in NAMES.items():
            for command in self.commands:
                with self.subTest(name=name, command=command):
                    path = self.write(os.fsdecode(name), MATRIX)
                    report = self.axeb(command, path, "--plot", path + ".svg").stdout
                    self.assert_printable(report)
                    self.assertIn(f"matrix     {shown}: 2 x 2", report)
                    picture = Picture((self.folder / (path + ".svg")).read_bytes())
                    self.assertEqual(picture.title, shown)
                    self.assertLessEqual(picture.elements, ELEMENTS)

    def test_names_in_messages(self):
        for name, shown in NAMES.items():
            for arguments in [name], ["info", name], ["solve", "gen:poisson5:2", "--rtol", name]:
                with self.subTest(arguments):
                    message = self.refusal(*arguments)
                    self.assert_printable(message)
                    self.assertEqual(message.count("\n"), 1)
                    self.assertIn(shown[:8], message)

    def test_a_files_content_in_messages(self):
        for name in NAMES:
            for start in MATRIX[:-2].encode(), b"%%MatrixMarket matrix ", b"1,2\n3,":
                result = self.axeb("info", self.write("a", start + name), "--json", exit_code=2)
                self.assert_printable(result.stdout + result.stderr)

    def test_json_gives_names_back(self):
        for name in NAMES:
            output = os.fsdecode(name) + ".mtx"
            expected = "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in output)
            self.assertEqual(self.json("convert", "gen:poisson5:2", output)["output"], expected)
            self.assert_printable(self.axeb("convert", "gen:poisson5:2", output, "--json").stdout)

    def test_tables_hold_numbers_and_no_formulas(self):
        headed = '"=SUM(A1)",@cmd\n-2,0\n0,+4\n'
        for source in self.write("=a.mtx", MATRIX), self.write("@a.csv", headed):
            self.axeb("convert", source, "+out.csv")
            with (self.folder / "+out.csv").open() as file:
                rows = [[float(cell) for cell in row] for row in csv.reader(file)]
            self.assertEqual(rows, [[-2, 0], [0, 4]])
