"""Web pages, and the HTML inside mails, e-books and Markdown."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft
from searchapp.content.text import decode, one_line

_UNSEEN = """script, style, template, svg, iframe, noscript, noframes, select, textarea, title, rt, rp, nav,
    [hidden]:not([hidden=until-found]), [role=navigation], [role=search], [style*="display:none" i],
    [style*="display: none" i], .breadcrumb, .breadcrumbs, .navbar, .skip-link, .headerlink, #nav, #navigation"""
_SITE_FRAME = "header, footer, aside, [role=banner], [role=contentinfo]"
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_BLOCKS = _HEADINGS | frozenset(
    """address article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure
    footer form header hr legend li main ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
_SPACE = re.compile(r"\s+")
_REFRESH = re.compile(r"""(?i)url\s*=\s*['"]?([^'"]+)""")


def read(data: bytes, draft: Draft) -> None:
    page = LexborHTMLParser(decode(data))
    _describe(page, draft)
    write_body(page, draft)


def write(html: str, draft: Draft) -> None:
    write_body(LexborHTMLParser(html), draft)


def write_body(page: LexborHTMLParser, draft: Draft) -> None:
    for node in reversed(page.css(_UNSEEN)):
        if node.tag not in ("html", "body"):
            node.decompose()
    for link in page.css("a[href]"):
        draft.link(link.attrs.get("href"))
    if page.body:
        _write_blocks(page.body, draft)


def _describe(page: LexborHTMLParser, draft: Draft) -> None:
    pass


def _write_blocks(root: LexborNode, draft: Draft) -> None:
    draft.paragraph(root.text(separator=" "))
