"""Includes go the one way that linter/CMakeLists.txt states."""

import re
import unittest

from support import ROOT

HEAVY_HEADERS = {
    "tree_sitter/": ["linter/shell/"],
    "toml++/": ["linter/base/toml_parser.cpp"],
    "CLI/": ["linter/app/cli/main.cpp"],
    "nlohmann/": ["linter/report/", "linter/grade/formats/", "linter/app/"],
    **{header: ["linter/app/"] for header in ("cstdio>", "filesystem>", "fstream>", "iostream>", "unistd.h>")},
}


def folders_used():
    """Each folder, with all that it may include."""
    uses = {}
    for name, rest in re.findall(r"sbatchlint_library\((\w+)(.*)\)", (ROOT / "linter/CMakeLists.txt").read_text()):
        direct = rest.split("HIDES")[0].split()[1:]
        uses[f"linter/{name}"] = {f"linter/{name}"}.union(*(uses[f"linter/{other}"] for other in direct))
    (linked,) = re.findall(r"link_libraries\(sbatchlint_rules (.*)\)", (ROOT / "rules/CMakeLists.txt").read_text())
    uses["rules"] = {"rules"}.union(*(uses[f"linter/{name}"] for name in re.findall(r"sbatchlint_(\w+)", linked)))
    return uses


def includes(folder, opener):
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".cpp", ".h"):
            for header in re.findall(rf"^#include {opener}(.*)", path.read_text(), re.MULTILINE):
                yield str(path.relative_to(ROOT)), header


class Layout(unittest.TestCase):
    def test_a_folder_includes_only_what_it_uses(self):
        uses = folders_used()
        on_disk = {f"linter/{path.name}" for path in (ROOT / "linter").iterdir() if path.is_dir()}
        self.assertEqual(set(uses), on_disk - {"linter/app"} | {"rules"})
        breaches = [
            f"{path} includes {header}"
            for folder, allowed in uses.items()
            for path, header in includes(folder, '"')
            if not header.startswith(tuple(f"{one}/" for one in allowed))
        ]
        self.assertEqual(breaches, [])

    def test_libraries_and_input_and_output_stay_in_their_places(self):
        breaches = [
            f"{path} includes <{header}"
            for folder in ("linter", "rules")
            for path, header in includes(folder, "<")
            for start, places in HEAVY_HEADERS.items()
            if header.startswith(start) and not path.startswith(tuple(places))
        ]
        self.assertEqual(breaches, [])
