"""The manual: README.md, and the pages of docs/ in the order of its table."""

import re

from .markdown import split_title
from .model import ROOT, Link, Page, chain, read

SECTION = "Manual"


def manual_pages(reference: list[Page]) -> list[Page]:
    """`reference` are generated pages that share the manual's sidebar."""
    readme = ROOT / "README.md"
    overview = split_title(readme)[1]
    pages = [Page("/manual/index.html", "Overview", SECTION, overview, source=readme)]
    in_table = [ROOT / name for name in re.findall(r"(?m)^\| \[.*?\]\((docs/[^)#]+\.md)\)", overview)]
    for path in dict.fromkeys([*in_table, *sorted(ROOT.glob("docs/*.md"))]):
        title, markdown = split_title(path)
        pages.append(Page(f"/manual/{path.stem}.html", title, SECTION, markdown, source=path))
    chain(pages)
    licence = Page("/manual/licence.html", "Licence", SECTION, read(ROOT / "LICENSE"), source=ROOT / "LICENSE")
    others = [*reference, licence]
    menu = {
        "Manual": [page.link for page in pages],
        "Reference": [Link("Rules", "/rules/index.html"), *(page.link for page in others)],
    }
    for page in pages + others:
        page.menu, page.above_title = menu, page.above_title or SECTION
    return pages + others
