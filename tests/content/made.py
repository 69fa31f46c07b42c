"""Small files of each format, written from their specifications."""

import io
import struct
import zipfile
from email.message import EmailMessage

import office_oxide

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STYLES = (
    '<w:style w:type="paragraph" w:styleId="Title"><w:name w:val="Title"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="Heading2"><w:name w:val="heading 2"/>'
    '<w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def relations(**targets):
    entries = "".join(f'<Relationship Id="{k}" Type="{RELATION}/{k}" Target="{v}"/>' for k, v in targets.items())
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{entries}</Relationships>'
    )


def word_paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def docx(body, header="", footnote="", comment=""):
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/></Types>',
            "_rels/.rels": relations(officeDocument="word/document.xml"),
            "word/_rels/document.xml.rels": relations(
                styles="s.xml", header="h.xml", footnotes="f.xml", comments="c.xml"
            ),
            "word/document.xml": f'<w:document {W} xmlns:r="{RELATION}"><w:body>{body}<w:sectPr>'
            '<w:headerReference w:type="default" r:id="header"/></w:sectPr></w:body></w:document>',
            "word/s.xml": f"<w:styles {W}>{STYLES}</w:styles>",
            "word/h.xml": f"<w:hdr {W}>{word_paragraph(header)}</w:hdr>",
            "word/f.xml": f'<w:footnotes {W}><w:footnote w:id="2">{word_paragraph(footnote)}</w:footnote>'
            "</w:footnotes>",
            "word/c.xml": f'<w:comments {W}><w:comment w:id="1">{word_paragraph(comment)}</w:comment></w:comments>',
        }
    )


def xlsx(**sheets):
    writer = office_oxide.XlsxWriter()
    for name, rows in sheets.items():
        sheet = writer.add_sheet(name)
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                writer.set_cell(sheet, row, column, value)
    return writer.to_bytes()


def opendocument(kind, body, footer="", manifest=""):
    spaces = 'xmlns:o="urn:office" xmlns:t="urn:text" xmlns:x="urn:other"'
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "meta.xml": "<meta><initial-creator>Ana Ruiz</initial-creator><date>2024-03-05T10:00:00</date></meta>",
            "content.xml": f"<o:content {spaces}><o:body><o:{kind}>{body}</o:{kind}></o:body></o:content>",
            "styles.xml": f"<o:styles {spaces}><x:master-page><x:footer><t:p>{footer}</t:p></x:footer>"
            "</x:master-page></o:styles>",
        }
    )


def pdf(*pages, info="", annotations="", trailer=""):
    """A page is a list of (size, distance from the top, text)."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", f"<<{info}>>"]
    for lines in pages:
        stream = "\n".join(f"BT /F {size} Tf 50 {800 - y} Td ({text}) Tj ET" for size, y, text in lines)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Annots[{annotations}]"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 3 0 R{trailer}>>\n%%EOF".encode()


def mail(subject, body, sender="Ana Ruiz <ana@example.org>", date="Tue, 05 Mar 2024 23:30:00 -0500", attached=()):
    message = EmailMessage()
    message["Subject"], message["From"], message["Date"] = subject, sender, date
    message.set_content(body)
    for name, data in attached:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def compound(tree):
    """A compound file of nested dictionaries of bytes, with 4,096-byte sectors and every stream in the mini stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, mini, mini_table = [], bytearray(), []

    def add(name, value):
        entry = {"name": name, "kind": 1, "next": free, "child": free, "start": end, "size": 0}
        entries.append(entry)
        if isinstance(value, dict):
            for child_name, child in value.items():
                number = len(entries)
                add(child_name, child)["next"], entry["child"] = entry["child"], number
        else:
            count = -(-len(value) // 64)
            entry.update(kind=2, start=len(mini_table), size=len(value))
            mini_table.extend([*range(len(mini_table) + 1, len(mini_table) + count), end])
            mini.extend(value.ljust(count * 64, b"\0"))
        return entry

    add("Root Entry", tree).update(kind=5, start=3, size=len(mini))
    directory = b"".join(
        struct.pack(
            "<64sHBB3I36xIQ",
            *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1, free, e["next"], e["child"]),
            *(e["start"], e["size"]),
        )
        for e in entries
    )
    signature = bytes.fromhex("d0cf11e0a1b11ae1")
    header = struct.pack("<8s16x5H6x10I", signature, 0x3E, 4, 0xFFFE, 12, 6, 1, 1, 1, 0, 4096, 2, 1, end, 0, 0)
    sectors = [
        header.ljust(512, b"\xff"),
        struct.pack("<4I", 0xFFFFFFFD, end, end, end).ljust(4096, b"\xff"),
        directory,
        struct.pack(f"<{len(mini_table)}I", *mini_table).ljust(4096, b"\xff"),
        bytes(mini),
    ]
    assert max(map(len, sectors)) <= 4096
    return b"".join(sector.ljust(4096, b"\0") for sector in sectors)
