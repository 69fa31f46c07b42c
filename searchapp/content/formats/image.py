"""Pictures and scans; a TIFF may have many pages."""

import io
from functools import partial

from PIL import Image, ImageOps, ImageSequence

from searchapp.content import ocr
from searchapp.content.draft import Draft, UnreadableError
from searchapp.content.layout import write_pages
from searchapp.records import Reason

_LARGEST_ICON = 64
_MOST_PIXELS_A_SIDE = 10_000


def read(data: bytes, draft: Draft) -> None:
    try:
        image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP"))
    except Image.DecompressionBombError as error:
        raise UnreadableError(Reason.TOO_LARGE, "It has too many pixels. Save a smaller copy.") from error
    if max(image.size) > _LARGEST_ICON:
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        write_pages([ocr.recognise(partial(_on_paper, frame), draft) for frame in frames], draft)


def _on_paper(frame: Image.Image) -> Image.Image:
    """Upright, and white where it is transparent."""
    picture = ImageOps.exif_transpose(frame).convert("RGBA")
    picture.thumbnail((_MOST_PIXELS_A_SIDE, _MOST_PIXELS_A_SIDE))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
