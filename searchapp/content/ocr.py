"""Text from pictures, by Tesseract."""

import io
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from searchapp.content.draft import Draft
from searchapp.content.layout import LINE_END_HYPHEN, Paragraph
from searchapp.records import Problem, Reason

if TYPE_CHECKING:
    from PIL.Image import Image

PAGE_SECONDS = 120
_BROKEN_LINE = re.compile(r"(?<=\w)-\n(?=\w)")
_INSTALL = {"darwin": "brew install tesseract", "win32": "winget install UB-Mannheim.TesseractOCR"}.get(
    sys.platform, "sudo apt install tesseract-ocr"
)


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def recognise(picture: Callable[[], "Image"], draft: Draft) -> list[Paragraph]:
    """The paragraphs of one page. If OCR is for later, or fails, there are none, and the draft's problem says why."""
    if not is_installed():
        problem = Problem(Reason.NEEDS_OCR, f"Install Tesseract ({_INSTALL}), then reindex.")
    elif not draft.ocr:
        problem = Problem(Reason.NEEDS_OCR, "OCR is still to run, in the last stage of indexing.")
    else:
        try:
            text = _BROKEN_LINE.sub(LINE_END_HYPHEN, _tesseract(picture(), draft.settings.ocr_languages))
            return [Paragraph(" ".join(block.split())) for block in text.split("\n\n")]
        except subprocess.TimeoutExpired:
            problem = Problem(Reason.TOO_LARGE, f"OCR of a page took more than {PAGE_SECONDS} seconds.")
        except subprocess.CalledProcessError as error:
            said = " ".join(error.stderr.decode(errors="replace").split())[-200:]
            problem = Problem(Reason.NEEDS_OCR, f"Check the setting ocr_languages. Tesseract failed: {said}")
    draft.content.problem = problem
    return []


def _tesseract(picture: "Image", languages: str) -> str:
    bitmap = io.BytesIO()
    picture.convert("L").save(bitmap, "PPM")
    return subprocess.run(
        ["tesseract", "stdin", "stdout", "-l", languages, "--psm", "1"],
        input=bitmap.getvalue(),
        capture_output=True,
        check=True,
        timeout=PAGE_SECONDS,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    ).stdout.decode(errors="replace")
