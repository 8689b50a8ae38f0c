"""The manual: README.md, and the pages of docs/ in the order in which it names them."""

from .markdown import split_title
from .model import ROOT, Link, Page, chain, read

SECTION = "Manual"


def manual_pages(reference: list[Page]) -> list[Page]:
    """`reference` are generated pages that share the manual's sidebar."""
    readme = ROOT / "README.md"
    overview = split_title(readme)[1]
    pages = [Page("/manual/index.html", "Overview", SECTION, overview, source=readme)]
    # The last mention is the one in the README's table. Pages that it does not name come last.
    for path in sorted(ROOT.glob("docs/*.md"), key=lambda doc: (overview.rfind(f"(docs/{doc.name})") % len(overview), doc)):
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
