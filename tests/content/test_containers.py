import datetime
import struct

from searchapp.records import Reason
from tests.content import made


def test_a_mail_inside_a_mail_has_its_own_sender_date_and_attachments(read):
    inner = made.mail("Quote", "Price below", "Ben <b@example.org>", "1 Feb 2023 10:00 +0000", [("é.txt", b"Ten")])
    outer = made.mail("Café", "> Quoted\nSee these", attached=[("a.txt", b"One"), ("a.txt", b"Two")])
    outer.add_attachment(inner)
    contents = read("a.eml", outer.as_bytes())
    assert [(c.member, c.title, c.author, c.date, c.text.split("\n\n")[0]) for c in contents] == [
        ((), "Café", "Ana Ruiz", datetime.date(2024, 3, 5), "Quoted\nSee these"),
        (("a.txt",), "", "", None, "One"),
        (("a (2).txt",), "", "", None, "Two"),
        (("Quote.eml",), "Quote", "Ben", datetime.date(2023, 2, 1), "Price below"),
        (("Quote.eml", "é.txt"), "", "", None, "Ten"),
    ]


def test_one_alternative_is_read_and_logos_are_no_documents(read):
    message = made.mail("Hello", "Plain words")
    message.add_alternative('<p>Rich words<img src="cid:logo">', subtype="html")
    message.get_payload()[1].add_related(b"logo", "image", "png", cid="<logo>")
    [content] = read("a.eml", message.as_bytes())
    assert content.text == "Rich words\n\nFrom: Ana Ruiz <ana@example.org>"


def test_malformed_headers_and_false_charsets_lose_nothing(read):
    source = (
        "Subject: Réunion d’été\nFrom: <<\nDate: soon\nContent-Type: text/plain; charset=unknown\n\nTrès bien, déjà"
    )
    [content] = read("a.eml", source)
    assert (content.title, content.date, content.problem) == ("Réunion d’été", None, None)
    assert content.text.startswith("Très bien, déjà")


def test_deleting_a_message_from_a_mailbox_renames_no_other(read):
    messages = [
        b"From ana Tue Mar  5 10:00:00 2024\n"
        + made.mail("Hi", f"Day {day}\nFrom here on\nNote: dry", date=f"{day} Mar 2024 10:00 +0000").as_bytes()
        for day in (1, 2, 3)
    ]
    box, *before = read("Inbox", b"\n".join(messages))
    assert (box.format, box.problem, len(before)) == ("Mailbox", None, 3)
    assert before[0].text.startswith("Day 1\nFrom here on")
    assert read("Inbox", b"\n".join(messages[1:]))[1:] == before[1:]


def test_outlook_mail_gives_code_pages_attachments_and_attached_mail(read):
    def text(**properties):
        return {f"__substg1.0_{key[1:]}001F": value.encode("utf-16-le") for key, value in properties.items()}

    numbers = struct.pack("<HHIQHHIQ", 3, 0x3FFD, 0, 950, 0x40, 0x39, 0, 133541064000000000)
    message = text(x0037="Minutes", x0C1A="Ruiz, Ana") | {
        "__properties_version1.0": bytes(32) + numbers,
        "__substg1.0_1000001E": "會議".encode("cp950"),
        "__attach_version1.0_#00000000": text(x3707="é.txt") | {"__substg1.0_37010102": b"Notes"},
        "__attach_version1.0_#00000001": {"__substg1.0_3701000D": text(x0037="Été", x0C1A="Søren", x1000="Inner")},
    }
    contents = read("a.msg", made.compound(message))
    assert [(c.member, c.title, c.author, c.text.split("\n")[0]) for c in contents] == [
        ((), "Minutes", "Ruiz, Ana", "會議"),
        (("é.txt",), "", "", "Notes"),
        (("Été.eml",), "Été", "Søren", "Inner"),
    ]
    assert contents[0].date == datetime.date(2024, 3, 5)


def test_archive_members_come_depth_first_and_fail_alone(read):
    members = {"d/in.zip": made.zipped({"a.txt": "A"}), "bad.pdf": "x", "__MACOSX/a": "x", "./b.txt": "B"}
    assert [(c.member, c.text, c.problem and c.problem.reason) for c in read("a.zip", made.zipped(members))] == [
        ((), "", None),
        (("d/in.zip",), "", None),
        (("d/in.zip", "a.txt"), "A", None),
        (("bad.pdf",), "", Reason.DAMAGED),
        (("./b.txt",), "B", None),
    ]
