"""Web pages, and the HTML inside mails, e-books and Markdown."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft
from searchapp.content.text import one_line, text_of

_NAVIGATION = "nav, [role=navigation], [role=search], .breadcrumb, .breadcrumbs, .navbar, #nav, #navigation"
_UNSEEN = f"""{_NAVIGATION}, script, style, template, svg, iframe, noscript, select, title, rt, rp, .skip-link,
    .headerlink, [hidden]:not([hidden=until-found]), [style*="display:none" i], [style*="display: none" i]"""
_SITE_FRAME = "header, footer, aside, [role=banner], [role=contentinfo], #header, #footer, #sidebar"
_MAIN = "main, article, [role=main]"
_HEADINGS = "h1,h2,h3,h4,h5,h6"
_BLOCKS = (
    f"{_HEADINGS},address,article,aside,blockquote,body,button,caption,center,dd,details,div,dl,dt,fieldset,figcaption,"
    "figure,footer,form,header,hr,legend,li,main,ol,p,pre,section,summary,table,tbody,td,tfoot,th,thead,tr,ul"
)
_HEADING_TAGS, _BLOCK_TAGS = frozenset(_HEADINGS.split(",")), frozenset(_BLOCKS.split(","))
_LINE_BREAK = "\u2028"
_SPACES = re.compile(r"[ \t\r\n\f\xa0]+")
_SELF_CLOSED = re.compile(r"(?i)<(?:title|script|style|iframe|textarea)\b[^<>]*/>")
_REFRESH = re.compile(r"""(?i)\s*\d\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""")
_DATE_NAMES = ("dcterms.modified", "article:modified_time", "date", "dc.date", "dcterms.date", "article:published_time")
_FEWEST_WORDS_OF_A_DESCRIPTION = 3
"""Shorter alternative texts are "logo" and "right arrow"."""


def read(data: bytes, draft: Draft) -> None:
    page = parse(text_of(data))
    _remove_site_frame(page)
    _describe(page, draft)
    write(page, draft)


def parse(source: str) -> LexborHTMLParser:
    # To an HTML parser, XHTML's <title/> never closes, and swallows the page.
    return LexborHTMLParser(_SELF_CLOSED.sub("", source))


def write(page: LexborHTMLParser, draft: Draft) -> None:
    """The visible text and the links."""
    for node in reversed(page.css(_UNSEEN)):
        if node.tag not in ("html", "body"):
            node.decompose()
    for link in page.css("a[href]"):
        draft.link(link.attrs.get("href"))
    for line_break in page.css("br"):
        line_break.replace_with(_LINE_BREAK)
    for image in page.css("img[alt]"):
        if len((description := image.attrs.get("alt") or "").split()) >= _FEWEST_WORDS_OF_A_DESCRIPTION:
            image.replace_with(f" {description} ")
    for block in page.css(f"tr :is({_BLOCKS})"):
        block.insert_before(" ")
        block.insert_after(" ")
    if page.body:
        _write_blocks(page.body, draft)


def _remove_site_frame(page: LexborHTMLParser) -> None:
    """What a site repeats round every page. A lone document's header and footer are its own, and stay."""
    if not page.css_first(f"{_NAVIGATION}, {_MAIN}"):
        return
    own = {node.mem_id for node in page.css(f":is({_MAIN}) :is({_SITE_FRAME})")}
    content = _MAIN if page.css_first(f":is({_MAIN}) h1") else f"{_MAIN}, h1"
    for node in reversed(page.css(_SITE_FRAME)):
        if node.mem_id not in own and not node.css_first(content):
            node.decompose()


def _describe(page: LexborHTMLParser, draft: Draft) -> None:
    meta = {
        (tag.attrs.get("name") or tag.attrs.get("property") or tag.attrs.get("http-equiv") or "").lower(): content
        for tag in page.css("meta")
        if (content := tag.attrs.get("content"))
    }
    title, heading = (one_line(node.text()) if (node := page.css_first(tag)) else "" for tag in ("head title", "h1"))
    # "Paying your bill | Example Water" is the heading and the site's name.
    if heading and re.match(rf"{re.escape(heading)} [-|–—·:»]+ ", title):
        title = heading
    date = next(filter(None, (parse_date(meta.get(name)) for name in _DATE_NAMES)), None)
    draft.describe(title, meta.get("author") or meta.get("dc.creator"), date)
    draft.describe(heading)
    draft.field("description", [meta.get("description", "")])
    draft.field("keywords", meta.get("keywords", "").split(","))
    if redirect := _REFRESH.match(meta.get("refresh", "")):
        draft.field("redirect", [redirect[1]])


def _write_blocks(root: LexborNode, draft: Draft) -> None:
    inline: list[str] = []
    # A stack, since unclosed tags nest deeper than Python recurses. None stands for the end of a block.
    waiting: list[LexborNode | None] = [root]
    while waiting:
        node = waiting.pop()
        if inline and (node is None or node.tag in _BLOCK_TAGS):
            lines = _SPACES.sub(" ", "".join(inline)).split(_LINE_BREAK)
            draft.paragraphs("\n".join(map(str.strip, lines)))
            inline.clear()
        if node is None:
            continue
        if node.is_text_node:
            inline.append(node.text_content or "")
        elif node.tag in _HEADING_TAGS and not node.css_first("p, table, ul, ol"):
            draft.heading(node.text())
        elif node.tag == "pre":
            draft.paragraphs(node.text())
        elif node.tag == "tr" and not node.css_first(f"table, {_HEADINGS}, p + p + p"):  # else it is for layout
            draft.row(cell.text() for cell in node.iter() if cell.is_element_node)
        elif node.is_element_node:
            if node.tag in _BLOCK_TAGS:
                waiting.append(None)
            waiting.extend(reversed(list(node.iter(include_text=True))))
