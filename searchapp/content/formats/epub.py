"""E-books."""

import posixpath
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

from searchapp.content.dates import parse_date
from searchapp.content.draft import Draft, encrypted
from searchapp.content.formats import html
from searchapp.content.formats.archive import Package
from searchapp.content.text import decode

_ENCRYPTION = "META-INF/encryption.xml"


def read(data: bytes, draft: Draft) -> None:
    package = Package(data, draft)
    [root, *_] = fromstring(package.part("META-INF/container.xml")).iterfind(".//{*}rootfile")
    folder = posixpath.dirname(root.attrib["full-path"])
    book = fromstring(package.part(root.attrib["full-path"]))
    draft.describe(
        book.findtext(".//{*}title"), book.findtext(".//{*}creator"), parse_date(book.findtext(".//{*}date"))
    )
    # Books that anyone may read still encrypt their fonts.
    locked = unquote(decode(package.part(_ENCRYPTION))) if _ENCRYPTION in package.names else ""
    files = {item.get("id"): unquote(item.get("href", "")) for item in book.iterfind(".//{*}item")}
    for chapter in book.iterfind(".//{*}itemref"):
        name = posixpath.normpath(posixpath.join(folder, files[chapter.get("idref")]))
        if name in locked:
            raise encrypted()
        html.write(html.parse(decode(package.part(name))), draft)
