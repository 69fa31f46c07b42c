import datetime
import io

import office_oxide
import pytest
from PIL import Image, ImageDraw, ImageFont

from searchapp.records import Reason, Section
from tests.content import made

DATE = datetime.date(2024, 3, 5)


def test_word_gives_headings_tables_notes_comments_and_headers(read):
    cells = "".join(f"<w:tc>{made.word_paragraph(text)}</w:tc>" for text in ("Pump", "12"))
    body = "".join(made.word_paragraph(*p) for p in [("Plan", "Title"), ("Intro",), ("Costs", "Heading2")])
    [document] = read("a.docx", made.docx(f"{body}<w:tbl><w:tr>{cells}</w:tr></w:tbl>", "Top", "Note", "Remark"))
    assert (document.title, document.format) == ("Plan", "Word")
    assert document.text == "Intro\n\nCosts\n\nPump\t12\n\nNote\n\nRemark\n\nTop"
    assert document.sections == [Section(7, "Costs"), Section(23)]


def test_slides_are_pages(read):
    writer = office_oxide.PptxWriter()
    for title, text in [("Flood plan", "For the board"), ("Costs", "Two million")]:
        slide = writer.add_slide()
        writer.set_slide_title(slide, title)
        writer.add_slide_text(slide, text)
    [deck] = read("a.pptx", writer.to_bytes())
    assert (deck.title, deck.text) == ("Flood plan", "For the board\n\nCosts\n\nTwo million")
    assert deck.sections == [Section(0, "", 1), Section(15, "Costs", 2)]


def test_a_long_workbook_is_read_to_its_last_row(read):
    [book] = read("a.XLSM", made.xlsx(Sheet1=[["part", n] for n in range(10_050)], Prices=[["pump", 2.5]]))
    assert (book.title, book.format, book.problem) == ("", "Spreadsheet", None)
    assert book.text.endswith("part\t10049\n\nPrices\n\npump\t2.5")
    assert [section.heading for section in book.sections] == ["Sheet1", "Prices"]


def test_opendocument_keeps_notes_out_of_their_sentence(read):
    body = """<t:tracked-changes><t:p>Deleted</t:p></t:tracked-changes><t:h>Plan</t:h>
        <t:p>The<t:s/>pump<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>Note</t:p></t:note-body></t:note
        > <t:a x:href="../b.odt">failed</t:a></t:p>
        <x:table><x:table-row><x:c><t:p>a</t:p></x:c><x:c><t:p>b</t:p></x:c></x:table-row></x:table>"""
    [document] = read("a.odt", made.opendocument("text", body, footer="Bottom"))
    assert document.text == "The pump failed\n\nNote\n\na\tb\n\nBottom"
    assert (document.title, document.author, document.date, document.links) == ("Plan", "Ana Ruiz", DATE, ["b.odt"])


def test_opendocument_slides_have_pages_and_notes(read):
    body = """<x:page><t:p>One</t:p></x:page><x:page><x:frame x:class="title"><t:p>Two</t:p></x:frame>
        <x:notes><t:p>Speak slowly</t:p></x:notes></x:page>"""
    [deck] = read("a.odp", made.opendocument("presentation", body))
    assert (deck.text, deck.sections) == ("One\n\nTwo\n\nSpeak slowly", [Section(0, "", 1), Section(5, "Two", 2)])


def test_rtf_gives_what_stands_outside_its_body(read):
    [document] = read(
        "a.rtf",
        r"""{\rtf1\ansi\ansicpg1252{\info{\title Caf\'e9}{\author Ana}{\revtim\yr2024\mo3\dy5}}{\header Top}"""
        r"""The pump{\footnote Note} {\field{\*\fldinst HYPERLINK "b.pdf"}{\fldrslt failed}}\par """
        r"""a\cell b\cell\row \u-10179?\u-8704?{\*\annotation Remark}{\pict 0a0b}}""",
    )
    assert document.text == "The pump failed\n\na\tb\n\n😀\n\nTop\n\nNote\n\nRemark"
    assert (document.title, document.author, document.date, document.links) == ("Café", "Ana", DATE, ["b.pdf"])


def test_an_ebook_follows_its_spine(read):
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="x/book.opf"/></container>',
        "x/book.opf": '<package><title>Pumps</title><item id="a" href="a.html"/><item id="b" href="b%20c.html"/>'
        '<itemref idref="b"/><itemref idref="a"/></package>',
        "x/a.html": "<p>Second",
        "x/b c.html": "<title/><p>First",
    }
    [content] = read("a.epub", made.zipped(book))
    assert (content.title, content.text) == ("Pumps", "First\n\nSecond")
    locked = book | {"META-INF/encryption.xml": '<CipherReference URI="x/a.html"/>'}
    assert read("a.epub", made.zipped(locked))[0].problem.reason == Reason.ENCRYPTED


def test_pdf_lines_become_paragraphs_with_whole_words(read):
    first = [
        (20, 50, "Supply"),
        (10, 90, "In the long run, over any term, we need more infor-"),
        (10, 102, "mation about the pumps that we bought from"),
        (10, 114, "Northern Works and from others, for the long-"),
        (10, 126, "term plan that the board has asked us to write."),
        (10, 156, "Another paragraph starts after a gap like this."),
    ]
    info = "/Title(Microsoft Word - Document1)/Author(Ana Ruiz)/CreationDate(D:20240305120000Z)"
    [document] = read("REPORT.PDF", made.pdf(first, [(10, 50, "The end.")], info=info))
    assert document.text.split("\n\n") == [
        "Supply",
        "In the long run, over any term, we need more information about the pumps that we bought from Northern Works "
        "and from others, for the long-term plan that the board has asked us to write.",
        "Another paragraph starts after a gap like this.",
        "The end.",
    ]
    assert document.sections == [Section(0, "Supply", 1), Section(document.text.index("The end"), "Supply", 2)]
    assert (document.title, document.author, document.date, document.problem) == ("", "Ana Ruiz", DATE, None)


def test_pdf_comments_and_links_are_kept(read):
    annotations = (
        "<</Subtype/Text/Rect[0 0 9 9]/Contents(Check this)>>"
        "<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(https://example.org/a)>>>>"
    )
    [document] = read("a.pdf", made.pdf([(10, 50, "Body")], annotations=annotations))
    assert (document.text, document.links) == ("Body\n\nCheck this", ["https://example.org/a"])


def scan(kind, *texts):
    pages = [Image.new("L", (900, 200), "white") for _ in texts]
    for page, text in zip(pages, texts, strict=True):
        ImageDraw.Draw(page).text((40, 70), text, font=ImageFont.load_default(44))
    data = io.BytesIO()
    pages[0].save(data, kind, save_all=True, append_images=pages[1:], resolution=300)
    return data.getvalue()


@pytest.mark.parametrize("kind", ["pdf", "tiff"])
def test_scans_wait_for_ocr_and_are_then_read_page_by_page(read, program, kind):
    program("tesseract")
    data = scan(kind, "The pump failed on Monday", "Repairs took three days")
    [waiting] = read(f"a.{kind}", data)
    assert (waiting.text, waiting.problem.reason) == ("", Reason.NEEDS_OCR)
    [done] = read(f"a.{kind}", data, ocr=True)
    assert (done.text, done.problem) == ("The pump failed on Monday\n\nRepairs took three days", None)
    assert [section.page for section in done.sections] == [1, 2]


def test_without_tesseract_a_scan_says_how_to_install_it(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    [content] = read("a.png", scan("png", "Words"), ocr=True)
    assert content.problem.reason == Reason.NEEDS_OCR
    assert "Install Tesseract" in content.problem.detail


def test_a_missing_ocr_language_names_the_setting(read, program):
    program("tesseract")
    [content] = read("a.png", scan("png", "Words"), ocr=True, ocr_languages="none")
    assert "ocr_languages" in content.problem.detail
