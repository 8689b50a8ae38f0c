"""Turns links between files of the repository into links between pages."""

import re
import shutil
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from .model import ROOT, Page, SiteError

RELATIVE = r'(?![a-z]+:|/)([^"#]+)'
FILE_LINK = re.compile(rf'(?s)<a href="{RELATIVE}(#[^"]*)?"[^>]*>(.*?)</a>')
IMAGE = re.compile(rf'<img src="{RELATIVE}"')
FROM_ROOT = re.compile(r'(<(?:a|form|img|link|script)\b[^>]*? (?:href|src|action)=")/(?!/)')


def linked_file(source: Path, address: str) -> Path:
    path = (source.parent / unquote(unescape(address))).resolve()
    if not path.exists() or not path.is_relative_to(ROOT):
        raise SiteError(f"{source.relative_to(ROOT)} links to {address}, which is not in the repository")
    return path


def link_pages(html: str, source: Path, urls: dict[Path, str]) -> str:
    """A link to a file that has no page keeps only its text."""

    def rewrite(link: re.Match[str]) -> str:
        url = urls.get(linked_file(source, link[1]))
        return f'<a href="{url}{link[2] or ""}">{link[3]}</a>' if url else link[3]

    return FILE_LINK.sub(rewrite, html)


def copy_images(html: str, source: Path, out: Path) -> str:
    def rewrite(image: re.Match[str]) -> str:
        path = linked_file(source, image[1])
        copy = Path("assets/images") / path.relative_to(ROOT)
        (out / copy).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, out / copy)
        return f'<img src="/{copy}"'

    return IMAGE.sub(rewrite, html)


def way_to_root(page: Page) -> str:
    return "../" * (page.url.count("/") - 1) or "./"


def make_relative(html: str, page: Page) -> str:
    return FROM_ROOT.sub(rf"\g<1>{way_to_root(page)}", html)
