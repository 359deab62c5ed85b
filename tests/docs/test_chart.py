"""The README's chart shows the README's table."""

import runpy
import unittest
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
chart = SimpleNamespace(**runpy.run_path(str(ROOT / "scripts/chart.py")))


def draw(rows: str) -> ElementTree.Element:
    readme = f"\n## Speed\n| Task | Hardware | Peer | Times faster |\n|-|-|-|-|\n{rows}"
    return ElementTree.fromstring(chart.draw(chart.read_table(readme)))


class Chart(unittest.TestCase):
    def test_the_committed_picture_is_current(self) -> None:
        rows = chart.read_table((ROOT / "README.md").read_text(encoding="utf-8"))
        committed = (ROOT / "docs/speed.svg").read_text(encoding="utf-8")
        self.assertTrue(chart.draw(rows) == committed, "run scripts/chart.py")

    def test_bars_are_in_proportion_to_the_line_at_one(self) -> None:
        picture = draw("| `a` <&> | H100 | p | 6 |\n| b | One core | q | 0.5 to 2 |\n")
        bars = picture.findall("{*}rect")[-3:]
        one = float(picture.find("*[@class='par']").get("d")[1:].split()[0])
        unit = one - float(bars[0].get("x"))
        found = [(bar.get("class"), round(float(bar.get("width")) / unit, 1)) for bar in bars]
        self.assertEqual(found, [("gpu", 6), ("cpu", 0.5), ("cpu range", 1.5)])
        self.assertIn("a <&>", [label.text for label in picture])

    def test_a_table_that_cannot_be_drawn_is_refused(self) -> None:
        for rows in "", "| a | b | c | fast |", "| a | b | 2 |", f"| {'a' * 99} | b | c | 2 |":
            self.assertRaises(ValueError, draw, rows)


if __name__ == "__main__":
    unittest.main()
