"""The samples in the README and in docs/ work. AXEB_BUILD names the build's folder."""

from __future__ import annotations

import tempfile
import unittest
from collections import Counter
from pathlib import Path

from samples import ROOT, Install, Reader, SampleError, samples_in
from test_pages import PAGES, read


class Samples(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        work = tempfile.TemporaryDirectory()
        cls.addClassCleanup(work.cleanup)
        cls.work = Path(work.name)
        cls.install = Install(cls.work / "prefix")

    def reader(self) -> Reader:
        return Reader(self.install, Path(tempfile.mkdtemp(dir=self.work)))

    def test_each_page_can_be_followed(self) -> None:
        outcomes: Counter[str | None] = Counter()
        for page in PAGES:
            samples = samples_in(read(page))
            if not samples or page.name == "reference.md":  # its blocks are the headers' own
                continue
            reader = self.reader()
            for sample in samples:
                with self.subTest(f"{page.relative_to(ROOT)}:{sample.line}"):
                    outcomes[reader.follow(sample)] += 1
            with self.subTest(f"the Python of {page.name}"):
                reader.finish()
        ran = outcomes.pop(None, 0)
        print(f"\n{ran} samples were run, and {sum(outcomes.values())} were not:")
        for need, count in outcomes.most_common():
            print(f"  {count} for want of {need}")
        self.assertGreater(ran, 0)

    def test_a_rotten_sample_is_found(self) -> None:
        reader = self.reader()
        for block in [
            "\naxeb info A.mtx",
            "sh need=minutes\ntrue",
            "sh\naxeb info absent.mtx\ntrue",
            "sh needs=minutes\naxeb solve A.mtx --tolerance 1",
            "sh needs=root\nmake instal",
            "sh prints=2\necho 1",
            "console\n$ axeb solve A.mtx\nresult     solved\nmatrix     A.mtx",
            "c\nint main(void) { return 1; }",
            "c within=dense.c\naxeb_status status = AXEB_OK; /* and solves nothing */",
            "c needs=GPU\nint main(void) { return axeb_absent(); }",
            "python\nraise ValueError",
        ]:
            [sample] = samples_in(f"```{block}\n```")
            if self.install.lack_for(sample):
                continue
            with self.subTest(block), self.assertRaises(SampleError):
                reader.follow(sample)
                reader.finish()


if __name__ == "__main__":
    unittest.main()
