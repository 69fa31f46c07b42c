import random
import re

import pytest

from searchapp.content.files import is_ignored, read_file
from searchapp.content.formats import BY_EXTENSION, plain
from searchapp.records import Reason
from searchapp.settings import Settings
from tests.content import made

MB = 1 << 20
WORDS = "Some ordinary words"
SAMPLES = {
    "docx": made.docx(made.word_paragraph(WORDS)),
    "xlsx": made.xlsx(Sheet1=[[WORDS]]),
    "odt": made.opendocument("text", f"<t:p>{WORDS}</t:p>"),
    "pdf": made.pdf([(10, 50, WORDS)]),
    "rtf": rf"{{\rtf1 {WORDS}}}".encode(),
    "html": f"<html><p>{WORDS}".encode(),
    "txt": WORDS.encode(),
    "md": f"---\ntitle: A\n---\n# B\n[{WORDS}](c)".encode(),
    "eml": made.mail("A", WORDS, attached=[("b.txt", b"B")]).as_bytes(),
    "zip": made.zipped({"a.txt": WORDS}),
}


def locked_zip():
    data = bytearray(SAMPLES["zip"])
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def nested_zip(depth):
    return made.zipped({"in.zip": nested_zip(depth - 1)}) if depth else SAMPLES["zip"]


@pytest.mark.parametrize("name", ["~$plan.docx", "Thumbs.db", ".DS_Store", ".git", "$RECYCLE.BIN", "a.tmp"])
def test_lock_and_system_files_are_ignored(name):
    assert is_ignored(name)


@pytest.mark.parametrize("name", ["plan #2.pdf", "50%+.txt", "~notes.txt", "#1 supplier.doc", "Temp", "snapshot"])
def test_odd_names_are_not_ignored(name):
    assert not is_ignored(name)


@pytest.mark.parametrize("extension", BY_EXTENSION)
def test_an_empty_file_is_empty_and_noise_is_damaged(read, extension):
    assert read(f"a.{extension}", b"")[0].problem.reason == Reason.EMPTY
    [noise] = read(f"a.{extension}", random.Random(1).randbytes(3000))
    assert (noise.problem.reason, noise.text) == (Reason.DAMAGED, "")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.zip", locked_zip()),
        ("a.odt", made.opendocument("text", "", manifest="<encryption-data/>")),
        ("a.xlsx", made.compound({"EncryptionInfo": b"x", "EncryptedPackage": b"x"})),
        ("a.eml", b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nxx"),
        (
            "a.pdf",
            made.pdf([], trailer=f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_encrypted_files_say_so(read, name, data):
    assert read(name, data)[0].problem.reason == Reason.ENCRYPTED


@pytest.mark.parametrize("kind", ["docx", "xlsx", "odt", "pdf", "rtf", "html", "txt"])
@pytest.mark.parametrize("name", ["a.doc", "a.xls", "Minutes 3.2.2024"])
def test_a_misnamed_file_is_read_as_what_it_is(read, kind, name):
    assert read(name, SAMPLES[kind])[0].text == WORDS


def test_unknown_and_missing_files_have_reasons(read, tmp_path):
    assert read("a.dwg", b"x")[0].problem.reason == Reason.UNSUPPORTED
    [gone] = read_file(tmp_path / "gone.pdf", Settings(data=tmp_path))
    assert (gone.format, gone.problem.reason) == ("PDF", Reason.INACCESSIBLE)


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("a.txt", lambda: "word " * MB, "max_file_mb"),
        ("a.zip", lambda: made.zipped({"a.txt": "word " * MB}), "max_file_mb"),
        ("a.zip", lambda: made.zipped({"a.txt": "word " * MB}), "max_expanded_mb"),
        ("a.zip", lambda: made.zipped({f"{n}.txt": "" for n in range(300)}), "max_expanded_mb"),
        ("a.docx", lambda: made.docx(" " * 2 * MB), "max_expanded_mb"),
        ("a.zip", lambda: nested_zip(1), "max_archive_depth"),
        ("a.txt", lambda: "word " * MB, "max_text_mb"),
    ],
)
def test_past_a_limit_the_setting_is_named(read, name, make, limit):
    contents = read(name, make(), **{limit: 1})
    [refused] = [content for content in contents if content.problem and content.problem.reason == Reason.TOO_LARGE]
    assert limit in refused.problem.detail
    assert len(refused.text) == (MB if limit == "max_text_mb" else 0)


def test_running_out_of_memory_keeps_what_was_read(read, monkeypatch):
    def run_out(data, draft):
        draft.paragraph("So far")
        raise MemoryError

    monkeypatch.setattr(plain, "read", run_out)
    [content] = read("a.txt", "x")
    assert (content.text, content.problem.reason) == ("So far", Reason.TOO_LARGE)


@pytest.mark.parametrize("kind", SAMPLES)
def test_corrupt_files_give_clean_text_or_a_reason(read, kind):
    chance = random.Random(kind)
    for _ in range(25):
        data = bytearray(SAMPLES[kind])
        start = chance.randrange(len(data))
        data[start : start + chance.choice([1, 20, len(data)])] = chance.randbytes(chance.randrange(4))
        contents = read(f"a.{kind}", bytes(data))
        assert contents[0].text or contents[0].title or contents[0].problem or contents[1:]
        for content in contents:
            assert not re.search("[\0-\x08\x0b-\x1f\ud800-\udfff]", content.text + content.title + content.author)
            assert all(section.start < len(content.text) for section in content.sections)
