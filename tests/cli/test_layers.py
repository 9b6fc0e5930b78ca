"""Includes point one way, and heavy libraries stay out of the headers."""

import re
import unittest
from collections.abc import Iterator

from program import ROOT

BELOW_KERNEL = {"number", "linalg", "expr", "clarke"}
BELOW_SEARCH = BELOW_KERNEL | {"kernel", "language"}
CHECKS = BELOW_SEARCH | {"search", "checks/common", "checks/verify", "checks"}
MAY_INCLUDE = {
    "number": set(),
    "linalg": {"number"},
    "expr": {"number", "linalg"},
    "clarke": {"number", "linalg", "expr"},
    "kernel": BELOW_KERNEL,
    "language": BELOW_KERNEL,
    "search": BELOW_KERNEL | {"kernel"},
    "checks/common": BELOW_SEARCH,
    "checks/verify": BELOW_SEARCH | {"checks/common"},
    "checks": CHECKS,
    "checks/report": CHECKS,
    "checks/cli": CHECKS | {"checks/report"},
    "checks/python": CHECKS | {"checks/report", "checks/cli"},
}


def layer_of(path: str) -> str | None:
    return max((layer for layer in MAY_INCLUDE if path.startswith(layer + "/")), key=len, default=None)


def sources() -> Iterator[tuple[str, str]]:
    for file in [*ROOT.glob("lib/**/*.[ch]pp"), *ROOT.glob("checks/**/*.[ch]pp")]:
        yield file.relative_to(ROOT).as_posix().removeprefix("lib/"), file.read_text(encoding="utf-8")


class LayersTest(unittest.TestCase):
    def test_includes_point_one_way(self) -> None:
        includes = [(path, header) for path, text in sources() for header in re.findall(r'#include "(.*)"', text)]
        self.assertGreater(len(includes), 100)
        wrong = [
            (path, header)
            for path, header in includes
            if layer_of(header) not in {None, layer_of(path), *MAY_INCLUDE[str(layer_of(path))]} or ".." in header
        ]
        self.assertEqual(wrong, [])

    def test_only_the_program_prints_or_exits(self) -> None:
        pattern = r"std::(cout|cerr|exit|_Exit)\b|fmt::print\b|\bf?printf\("
        loud = [path for path, text in sources() if layer_of(path) != "checks/cli" and re.search(pattern, text)]
        self.assertLessEqual(set(loud), {"search/solver.cpp"})  # which traces the search, on request

    def test_public_headers_need_no_other_library(self) -> None:
        headers = [(path, text) for path, text in sources() if path.endswith(".hpp") and "/detail/" not in path]
        pattern = r"#include <(boost|Eigen|hwy|tbb|oneapi|CLI|nlohmann)/"
        self.assertEqual([path for path, text in headers if re.search(pattern, text) and "/kernels/" not in path], [])

    def test_no_two_types_share_a_name(self) -> None:
        """The linker would silently give both the members of one."""
        homes: dict[str, set[str]] = {}
        for path, text in sources():
            scopes: list[str] = []
            for line in text.splitlines():
                if opened := re.fullmatch(r"namespace ?([\w:]*) \{", line):
                    scopes.append(opened[1])
                elif line.startswith("}  // namespace"):
                    scopes.pop()
                elif (defined := re.match(r"(?:struct|class|enum class) (\w+) [:{f]", line)) and "" not in scopes:
                    homes.setdefault("::".join([*scopes, defined[1]]), set()).add(path)
        self.assertGreater(len(homes), 100)
        self.assertEqual({name: paths for name, paths in homes.items() if len(paths) > 1}, {})
