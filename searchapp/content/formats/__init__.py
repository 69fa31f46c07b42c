"""The formats. Each has a module here with `read(data: bytes, draft: Draft) -> None`, and a line in the table."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from searchapp.content.draft import Draft


class Format(NamedTuple):
    name: str
    module: str
    extensions: str

    def reader(self) -> Callable[[bytes, Draft], None]:
        read: Callable[[bytes, Draft], None] = import_module(f"{__name__}.{self.module}").read
        return read


FORMATS = (
    Format("PDF", "pdf", "pdf"),
    Format("Word", "office", "docx docm dotx dotm doc dot"),
    Format("Word", "opendocument", "odt ott"),
    Format("Word", "rtf", "rtf"),
    Format("Presentation", "office", "pptx pptm ppsx ppsm potx ppt pps pot"),
    Format("Presentation", "opendocument", "odp otp"),
    Format("Spreadsheet", "office", "xlsx xlsm xltx xltm xls xlt"),
    Format("Spreadsheet", "opendocument", "ods ots"),
    Format("Spreadsheet", "delimited", "csv tsv"),
    Format("Web page", "html", "html htm xhtml shtml"),
    Format("Web page", "mail", "mht mhtml"),
    Format("Markdown", "markdown", "md markdown mdown"),
    Format("Text", "plain", "txt text log rst adoc tex srt vtt"),
    Format("JSON", "json", "jsonl ndjson json"),
    Format("E-book", "epub", "epub"),
    Format("E-mail", "mail", "eml"),
    Format("E-mail", "outlook", "msg"),
    Format("Mailbox", "mailbox", "mbox mbx"),
    Format("Archive", "archive", "zip"),
    Format("Image", "image", "png jpg jpeg tif tiff bmp gif webp"),
)
BY_EXTENSION = {extension: format for format in FORMATS for extension in format.extensions.split()}
