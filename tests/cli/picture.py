"""Reads the command's pictures back."""

import re
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
ELEMENTS = {"svg", "title", "style", "rect", "g", "path", "text"}


class Picture:
    def __init__(self, content):
        self.size = len(content)
        self.root = ElementTree.fromstring(content)
        self.title = self.root.find(SVG + "title").text
        self.labels = list(self.root.iter(SVG + "text"))
        self.texts = [label.text for label in self.labels]
        self.words = " ".join(self.texts)
        self.elements = {element.tag.removeprefix(SVG) for element in self.root.iter()}
        for element in self.root.iter():
            assert not re.search("nan|inf", " ".join(element.attrib.values())), element.attrib

    def cells(self):
        """The class of each cell of a pattern, by row and column from 0."""
        found = {}
        for path in self.root.iterfind(f"{SVG}svg/{SVG}path"):
            row = column = 0
            for right, down, length in re.findall(r"m(-?\d+) (\d+)h(\d+)", path.get("d")):
                row, column = row + int(down), column + int(right) + int(length)
                found |= {(row, column - 1 - k): path.get("class") for k in range(int(length))}
        return found

    def block(self):
        return tuple(map(int, re.search(r"of (\d+) \u00d7 (\d+)", self.words).groups()))

    def marks(self, kind):
        """The paths of that class, as pairs of their colour and their (iteration, residual)."""
        (i0, x0), *_, (i1, x1) = self.ticks("middle").items()
        (r0, y0), *_, (r1, y1) = self.ticks("end").items()

        def value(x, y):
            power = (float(y) - y0) / (y1 - y0)
            return i0 + (float(x) - x0) / (x1 - x0) * (i1 - i0), r0 ** (1 - power) * r1**power

        return [
            (classes[1], [value(*p) for p in re.findall(r"([\d.]+)[ ,]([\d.]+)", path.get("d"))])
            for path in self.root.iterfind(SVG + "path")
            if (classes := path.get("class").split())[0] == kind
        ]

    def ticks(self, alignment):
        """The numbers along the axis whose labels are so aligned, and where they stand."""
        axis, offset = ("y", 4.5) if alignment == "end" else ("x", 0)
        return {
            float(label.text): float(label.get(axis)) - offset
            for label in self.labels
            if label.get("class") == alignment and re.fullmatch(r"[\d.e+-]+", label.text)
        }
