import datetime

import pytest

from searchapp.records import Section

FRENCH = "L’été à Montréal est très chaud, déjà. Le café coûte 5 € près de l’hôtel."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_reads_the_same_in_any_encoding(read, encoding):
    [content] = read("a.txt", f"{FRENCH}\r\n\r\n\r\n{FRENCH}\r\n".encode(encoding))
    assert content.text == f"{FRENCH}\n\n{FRENCH}"


def test_control_characters_part_words_and_colour_codes_vanish(read):
    [content] = read("a.log", "The nightly backup of the file server\0has \x1b[31mfailed\x1b[0m once again this week")
    assert content.text == "The nightly backup of the file server has failed once again this week"


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_a_table_is_one_document_of_rows(read, separator):
    [content] = read("a.csv", 'Stock\n\npart,place\n"pump",Mill\n,\nvalve,Depot\n'.replace(",", separator))
    assert (content.format, content.text) == ("Spreadsheet", "Stock\n\npart\tplace\n\npump\tMill\n\nvalve\tDepot")


def test_json_lines_give_their_values_despite_a_bad_line(read):
    [content] = read("a.jsonl", '{"id": 1, "text": "caf\\u00e9\\nopen"}\n{"broken\n{"text": ["a", "b"]}')
    assert content.text == "1\tcafé open\n\nbroken\n\na\tb"


def test_a_web_page_loses_its_frame_and_keeps_its_structure(read):
    [page] = read(
        "a.html",
        """<title>Bills | Example Water</title><meta name=author content="Ana Ruiz"><meta name=date content=2024-03-05>
        <header>Site name</header><nav><a href=/home>Home</a></nav><script>code()</script>
        <main><h1>Bills</h1><p>Pay <b>on</b>line
          <a href="pay.html">here</a>.<!-- secret --><span hidden>secret</span><br>Thanks
        <h2>Rates</h2><ul><li>One<li>Two</ul><table><tr><td><p>Band</p><p>A<td>12</table>
        <footer>Reviewed yearly</footer></main><footer>Copyright</footer>""",
    )
    assert page.text == "Pay online here.\nThanks\n\nRates\n\nOne\n\nTwo\n\nBand A\t12\n\nReviewed yearly"
    assert (page.title, page.author, page.date) == ("Bills", "Ana Ruiz", datetime.date(2024, 3, 5))
    assert (page.links, page.sections) == (["pay.html"], [Section(page.text.index("Rates"), "Rates")])


def test_a_lone_page_keeps_its_footer_however_deep_it_nests(read):
    [page] = read("a.htm", "<title/>" + "<font><div>" * 1500 + "Deep<footer>Signed by Ana</footer>")
    assert page.text == "Deep\n\nSigned by Ana"


@pytest.mark.parametrize(
    ("name", "source"),
    [("a.html", '<meta http-equiv="Refresh" content="0; URL=/new/">'), ("a.md", "---\nredirect_to: /new/\n---\n")],
)
def test_a_redirect_is_marked(read, name, source):
    assert read(name, source)[0].fields == {"redirect": ["/new/"]}


def test_front_matter_is_metadata(read):
    [page] = read(
        "a.md",
        "---\r\nTitle: Leave\r\nlayout: wide\r\nauthor: [Ana, Ben]\r\ndate: 2024-03-05\r\n"
        "keywords: holiday, time off\r\n---\r\n# Leave\r\nAsk first.",
    )
    assert (page.title, page.author, page.date) == ("Leave", "Ana; Ben", datetime.date(2024, 3, 5))
    assert (page.text, page.fields) == ("Ask first.", {"keywords": ["holiday", "time off"]})


@pytest.mark.parametrize(
    "source",
    [
        "---\ntitle: Leave: a guide\n---\nAsk.",
        '+++\ntitle = "Leave: a guide"\n+++\nAsk.',
        "Leave: a *guide*\n===\nAsk.",
    ],
)
def test_markdown_has_its_title_once(read, source):
    [page] = read("a.md", source)
    assert (page.title, page.text) == ("Leave: a guide", "Ask.")


@pytest.mark.parametrize(
    ("source", "text", "links"),
    [
        ('See [pay]({% page\n"/a/b/" %}).', "See pay.", ["/a/b/"]),
        ("[pay]({{site.baseurl}}/a){:target='_blank'}", "pay", ["/a"]),
        ("[pay]({{ site.baseurl }}{% link docs/a.md %})", "pay", ["docs/a.md"]),
        ("[pay]({{ '/a' | relative_url }})", "pay", ["/a"]),
        ('[pay]({{< ref "a.md" >}})', "pay", ["a.md"]),
        ("[pay](My Files/a b.pdf) and [[Rates|these]]", "pay and these", ["My%20Files/a%20b.pdf", "Rates"]),
        ("[pay][1]\n\n[1]: /a", "pay", ["/a"]),
        ('{% alert "Closed" "warning" %} today{% endalert %}{% include "x.html" %}', "Closed today", []),
        ("a <!-- one\n\ntwo -->{% comment %}three{% endcomment %}b", "a b", []),
        ('<div\n  class="box"\n>\n    **Bold** text\n</div>', "Bold text", []),
        ("Fact[^1]\n\n[^1]: Source", "Fact\n\nSource", []),
        ("- [x] done\n- ~~old~~ `code`", "done\n\nold code", []),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a\tb\n\n1\t2", []),
        ("x\n\n|---|---|\n| a | b |\n| 1 | 2 |", "x\n\na\tb\n\n1\t2", []),
        ("**never closed\n\n2**8", "never closed\n\n2**8", []),
        ("|---|---| rewrapped", "rewrapped", []),
        ("---\n\nBetween rules\n\n---\n", "Between rules", []),
    ],
)
def test_markup_never_reaches_the_text(read, source, text, links):
    [page] = read("a.md", source)
    assert (page.text, page.links) == (text, links)
