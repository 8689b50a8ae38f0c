"""Each built-in exercise is exactly one challenge, which is known by the command that grades it."""

import re
from collections.abc import Iterator
from pathlib import Path

from .page import Page, Problem

GRADE_COMMAND = re.compile(r"`sbatchlint\s+grade\s+(\S+)\s+\1/job\.sh`")


def check_challenges(pages: list[Page], exercises: Path, whole_lesson: bool) -> Iterator[Problem]:
    known = {path.parent.name: path for path in exercises.glob("*/exercise.toml")}
    seen: set[str] = set()
    for page in pages:
        for div in page.divs:
            if div.kind != "challenge":
                continue
            for name in set(GRADE_COMMAND.findall("\n".join(page.between(div.start, div.end)))):
                if name not in known:
                    yield Problem(page.path, div.start, f"there is no exercise {name}")
                elif name in seen:
                    yield Problem(page.path, div.start, f"{name} already has a challenge")
                seen.add(name)
    if whole_lesson:
        for name in known.keys() - seen:
            yield Problem(known[name], 1, f"no challenge contains `sbatchlint grade {name} {name}/job.sh`")
