from pathlib import Path

from PIL import Image

from app.library.reading.document import COVER

COVER_PIXELS = 600
"""Along the longer side."""


def on_white(picture: Image.Image, longest_side: int | None = None) -> Image.Image:
    """An RGB copy, made smaller if it is longer than that."""
    picture = picture.convert("RGBA")
    if longest_side:
        picture.thumbnail((longest_side, longest_side))
    paper = Image.new("RGBA", picture.size, "white")
    paper.alpha_composite(picture)
    return paper.convert("RGB")


def save_cover(picture: Image.Image, workspace: Path) -> None:
    draft = workspace / f"{COVER}.draft"
    on_white(picture, COVER_PIXELS).save(draft, "JPEG", quality=85)
    draft.replace(workspace / COVER)
