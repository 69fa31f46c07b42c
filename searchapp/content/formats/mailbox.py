"""Mailboxes in mbox format: each message is a member."""

import re
from itertools import pairwise

from searchapp.content.draft import Draft
from searchapp.content.formats import mail

# A line of the body may begin with "From " too, but has no time of day and no header after it.
_SEPARATOR = re.compile(
    rb"(?m)^From (?:\S+ +\w{3} \w{3} +\d+ \d\d:\d\d.*\n|.*\n(?=[A-Z][\w-]*: .*\n[\w-]+: |[A-Z][\w-]*: .*\n[ \t]))"
)
_QUOTED_FROM = re.compile(rb"(?m)^>(>*From )")
_HEADERS_END = re.compile(rb"\n\r?\n")
_LONGEST_NAME = 100


def read(data: bytes, draft: Draft) -> None:
    separators = [found.span() for found in _SEPARATOR.finditer(data)]
    if not separators:
        raise ValueError("no messages found")
    for (_, start), (end, _) in pairwise([*separators, (len(data), 0)]):
        message = _QUOTED_FROM.sub(rb"\1", data[start:end])
        headers = mail.parse(_HEADERS_END.split(message, maxsplit=1)[0])
        # Not numbered, so that deleting one message renames no other.
        subject, date = (mail.header(headers, name)[:_LONGEST_NAME] for name in ("subject", "date"))
        draft.attach(f"{subject or 'message'}{f' ({date})' if date else ''}.eml", message)
