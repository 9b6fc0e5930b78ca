"""Reads the pages of --report as a user's tools would: an HTML parser, a spreadsheet, a shell and a browser."""

import csv
import io
import math
import os
import shutil
import subprocess
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from program import PROGRAM, basin

COMMENT = """# </pre><script>document.title = "ran"</script> `touch ran` 'é' &amp;\n"""
PLANE = """let c = 0.8
var x in [-2, 2]
var y in [-1, 1]
def f(a, b) = (a^2 - 1)^2 + b^2
claim waves: sin(3*x)*cos(2*y) + x^2 + y^2 >= -c
claim wrong: x + 2*y <= 3
"""
STEPS = """let alpha = 1/2
var z[2] in ball([0, 0], 1)
claim regular: correlated([z[0], 2*z[1]], z, [0, 0], alpha, 1/4, 0)
"""


class Page(HTMLParser):
    """The tags, the text of each <pre>, and what each link saves."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.texts: dict[str, str] = {}
        self.files: dict[str, str] = {}
        self.within = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        self.tags.append(tag)
        self.within = named.get("id", "")
        if tag == "a":
            self.files[named["download"]] = unquote(named["href"].split(",", 1)[1])

    def handle_endtag(self, tag: str) -> None:
        self.within = ""

    def handle_data(self, data: str) -> None:
        self.texts[self.within] = self.texts.get(self.within, "") + data

    def series(self, name: str, figure: int = 1) -> list[list[float]]:
        rows = csv.reader(io.StringIO(self.files[f"figure-{figure}.csv"]))
        return [[float(cell) for cell in row[1:] if cell] for row in rows if row[0] == name]


@unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not on the PATH")
class ReportTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "plane.claim").write_text(COMMENT + PLANE, encoding="utf-8")
        (self.folder / "steps.claim").write_text(STEPS, encoding="utf-8")

    def report(self, *words: str, code: int = 0) -> Page:
        done = basin(*words, "--report", "page.html", folder=self.folder)
        self.assertEqual((done.returncode, done.stderr), (code, ""), done.stdout)
        page = Page((self.folder / "page.html").read_text(encoding="utf-8"))
        self.assertEqual(page.texts["answer"], "\n" + done.stdout)
        self.assertTrue(ElementTree.fromstring(page.files["figure-1.svg"]).tag.endswith("svg"))
        return page

    def assert_near(self, rows: list[list[float]], wanted: list[list[float]]) -> None:
        self.assertEqual(sorted([round(x, 6) for x in row] for row in rows), sorted(wanted))

    def test_prove_shows_the_margin_the_counterexample_and_the_boxes(self) -> None:
        page = self.report("prove", "plane.claim", code=1)
        self.assertLess(max(abs(3 - x - 2 * y - margin) for x, y, margin in page.series("margin")), 1e-9)
        [[x, y]] = page.series("counterexample")
        self.assertGreater(x + 2 * y, 3)
        self.assertEqual(page.series("proved boxes"), [])
        boxes = page.series("proved boxes", 2)
        self.assertGreater(len(boxes), 4)
        self.assertAlmostEqual(sum((x2 - x) * (y2 - y) for x, y, x2, y2 in boxes), 8)

    def test_a_slice_passes_through_the_counterexample(self) -> None:
        for region in ("ball(ones(5), 1)", "[0, 2]", "sphere()"):
            with self.subTest(region):
                claim = f"var z[5] in {region}\nclaim c: sum(z) - z[0]^2 <= {1 if region == 'sphere()' else 4.5}\n"
                (self.folder / "wide.claim").write_text(claim)
                page = self.report("prove", "wide.claim", code=1)
                [mark] = page.series("counterexample")
                self.assertLess(min(row[2] for row in page.series("margin") if math.dist(row[:2], mark) < 4), 0)

    def test_a_function_rises_above_the_chord_that_refutes_convexity(self) -> None:
        (self.folder / "bump.claim").write_text("def f(t) = t^4 - t^2\nvar x in [-2, 2]\nclaim c: convex(f, x)\n")
        (a, fa), (b, fb), (c, fc) = self.report("prove", "bump.claim", code=1).series("counterexample")
        self.assertAlmostEqual(fb, b**4 - b**2)
        self.assertGreater(fb, fa + (fc - fa) * (b - a) / (c - a))

    def test_an_undecided_claim_gets_its_page_and_no_proved_box(self) -> None:
        claim = "var z[9] in [-1, 1]\nclaim c: sum(sin(40*z[i]*z[j] + i) for i in range(9) for j in range(i)) <= 35.9\n"
        (self.folder / "hard.claim").write_text(claim)
        self.assertEqual(self.report("prove", "hard.claim", "--timeout", "0.5", code=3).series("proved boxes"), [])

    def test_landscape_and_bound(self) -> None:
        page = self.report("landscape", "plane.claim", "--of", "f")
        self.assert_near(page.series("minimum"), [[-1, 0], [1, 0]])
        self.assert_near(page.series("saddle"), [[0, 0]])
        self.assert_near(self.report("bound", "plane.claim", "x - y").series("greatest value found"), [[2, -1]])

    def test_rates_and_distances(self) -> None:
        page = self.report("audit", "steps.claim")
        self.assert_near(page.series("theorem"), [[0, 1], [0.5, 0.5]])
        self.assertEqual(len(page.series("true worst rate")), 12)
        for eta, _, low, high in page.series("true worst rate"):
            self.assertTrue(low - 1e-9 <= max((1 - eta) ** 2, (1 - 2 * eta) ** 2) <= high + 1e-9)
        page = self.report("run", "steps.claim", "--from", "[1, 0]", "--eta", "1/2", "--steps", "1000")
        self.assertAlmostEqual(page.series("iterates")[-1][1], 1000 * math.log10(1 / 4), places=6)
        self.assertAlmostEqual(page.series("the theorem's bound")[-1][1], 1000 * math.log10(1 / 2), places=6)

    def test_constants(self) -> None:
        page = self.report("fit", "steps.claim", "--frontier")
        for name in ("proved", "refuted"):
            holds = {alpha <= min(1 - beta, 2 - 4 * beta) + 1e-11 for beta, alpha in page.series(name)}
            self.assertEqual(holds, {name == "proved"})
        page = self.report("fit", "steps.claim", "--max", "alpha", "--between", "0", "3")
        self.assertTrue(page.series("proved")[0][0] <= 0.75 < page.series("refuted")[0][0])
        self.assertEqual(page.texts["call"], "basin fit steps.claim --between 0 3 --max alpha")

    def test_a_subdifferential_with_round_corners(self) -> None:
        page = self.report("clarke", "max(x, y) + norm([x, y])", "--at", "x=0,y=0", "--candidate", "3,1", code=1)
        self.assert_near(page.series("candidate"), [[3, 1]])
        self.assertAlmostEqual(max(x + y for x, y in page.series("subdifferential")), 1 + math.sqrt(2), places=3)
        self.assertAlmostEqual(max(x for x, _ in page.series("subdifferential")), 2, places=3)

    def test_a_phase_diagram_is_safe_in_a_spreadsheet(self) -> None:
        (self.folder / "family.claim").write_text("let a = 0\nlet b = 0\nclaim c: a + b + 0*seed >= 0\n")
        grid = ["--grid", "a=-1,1 # `touch ran` \"'%n&#x <script>", "--grid", "b=0,1"]
        page = self.report("sweep", "family.claim", "--seeds", "2", "--out", "results.jsonl", *grid)
        rows = list(csv.reader(io.StringIO(page.files["figure-1.csv"])))
        self.assertEqual([row[1:4] for row in rows[1:3]], [["0", "'-1", "0"], ["1", "'-1", "1"]])
        self.assertIn(
            "`touch ran` \"' n #x <script>", "".join(ElementTree.fromstring(page.files["figure-1.svg"]).itertext())
        )
        self.assertFalse((self.folder / "ran").exists())

    def test_the_users_text_stays_text(self) -> None:
        name = "<i>`touch ran` $(touch ran) 'a' \"b\".claim"
        shutil.copy(self.folder / "plane.claim", self.folder / name)
        page = self.report("bound", name, "x*c", "--set", "c=3 # it's `touch ran` <script>")
        self.assertEqual(page.texts["claims"], "\n" + COMMENT + PLANE)
        self.assertFalse({"script", "i"} & set(page.tags))
        environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        again = subprocess.run(
            page.texts["call"], shell=True, cwd=self.folder, env=environment, capture_output=True, text=True, check=True
        )
        self.assertEqual(again.stdout.splitlines()[1:], page.texts["answer"].splitlines()[2:])
        self.assertFalse((self.folder / "ran").exists())

    def test_refusals_come_first_and_lose_nothing(self) -> None:
        (self.folder / "page.html").write_text("old")
        for words, path, cause in [
            (["plane.claim", "--report", "page.html"], str(self.folder), "needs gnuplot"),
            (["plane.claim", "--report", "plane.claim"], os.environ["PATH"], "ends in .html"),
            (["plane.claim", "--report", "absent/page.html"], os.environ["PATH"], "absent/page.html"),
            (["absent.claim", "--report", "page.html"], os.environ["PATH"], "absent.claim"),
        ]:
            call = [str(PROGRAM), "prove", *words]
            done = subprocess.run(
                call, cwd=self.folder, env={"PATH": path}, capture_output=True, text=True, check=False
            )
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(cause, done.stderr)
        self.assertEqual((self.folder / "page.html").read_text(), "old")
        self.assertEqual(len(list(self.folder.iterdir())), 3)

    @unittest.skipUnless(shutil.which("chromium"), "chromium is not on the PATH")
    def test_a_browser_decodes_every_picture_and_runs_nothing(self) -> None:
        self.report("prove", "plane.claim", code=1)
        # The page forbids scripts, so the one that looks at it sits in a page around it.
        (self.folder / "probe.html").write_text("""<iframe src="page.html" onload="const page = this.contentDocument;
            document.body.textContent = ['seen', page.title, page.scripts.length,
                                         ...Array.from(page.images, image => image.naturalWidth > 0)]"></iframe>""")
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
        flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={self.folder / 'profile'}"]
        flags += ["--allow-file-access-from-files", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        call = ["chromium", *flags, "--dump-dom", (self.folder / "probe.html").as_uri()]
        done = subprocess.run(call, capture_output=True, text=True, timeout=120, check=True)
        self.assertIn("<body>seen,basin prove plane.claim,0,true,true", done.stdout)
