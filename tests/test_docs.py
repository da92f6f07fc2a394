"""The manual's links lead somewhere, and the README leads to every page."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = {README, ROOT / "samples/README.md", *(ROOT / "docs").rglob("*.md")}


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def links(page):
    """The file and the anchor of each relative link and image."""
    for block in tokens(page):
        for token in block.children or ():
            if address := token.attrGet("href") or token.attrGet("src"):
                url = urlsplit(address)
                if not url.scheme:
                    yield (page.parent / unquote(url.path)).resolve() if url.path else page, url.fragment


def anchors(page):
    """As GitHub makes them from the headings."""
    blocks = tokens(page)
    headings = (blocks[index + 1].content for index, block in enumerate(blocks) if block.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_resolves():
    broken = [
        f"{page.relative_to(ROOT)}: {file}#{anchor}"
        for page in sorted(PAGES)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]

    assert broken == []


def test_the_readme_leads_to_every_page():
    reached, waiting = set(), {README}
    while waiting:
        reached |= waiting
        waiting = {file for page in waiting for file, _ in links(page)} & (PAGES - reached)

    assert PAGES - reached == set()
