"""The project's Markdown pages, taken apart."""

import re
import shlex
from functools import cache

from markdown_it import MarkdownIt

from tests.support import REPOSITORY


def _named(*patterns):
    paths = (path for pattern in patterns for path in REPOSITORY.glob(pattern))
    return sorted(path.relative_to(REPOSITORY).as_posix() for path in paths)


#: The pages with examples, and all pages.
MANUAL = _named("README.md", "docs/*.md", "examples/README.md")
EVERY_PAGE = MANUAL + _named("CHANGELOG.md", "docs/*/*.md", "reports/*.md", "reports/*-*/*.md")


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse((REPOSITORY / page).read_text(encoding="utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(page):
    """Return each block of code with its language, which is empty if it names none."""
    return [(t.info, t.content) for t in _tokens(page) if t.type in ("fence", "code_block")]


def code_spans(page):
    return [each.content for each in _inline(page) if each.type == "code_inline"]


def links(page):
    targets = (each.attrs.get("href") or each.attrs.get("src") for each in _inline(page))
    return [target for target in targets if target]


@cache
def anchors(page):
    """Return the anchors that GitHub gives the headings."""
    tokens = _tokens(page)
    titles = (tokens[n + 1].children for n, t in enumerate(tokens) if t.type == "heading_open")
    texts = ("".join(part.content for part in title).lower() for title in titles)
    return {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in texts}


def commands(block):
    """Return a shell block's commands, each as its words and the lines of output shown.

    A block that shows output has ``$`` before each command.
    """
    found, prompted = [], block.startswith("$ ")
    for line in block.replace("\\\n", " ").splitlines():
        if prompted and not line.startswith("$ "):
            found[-1][1].append(line)
            continue
        for part in line.removeprefix("$ ").split(" && "):
            if words := shlex.split(part, comments=True):
                found.append((words, []))
    return found
