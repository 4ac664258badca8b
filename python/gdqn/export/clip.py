"""Recording the game as an animated GIF."""

import tempfile
from pathlib import Path

from PIL import Image, ImageOps

from gdqn import atomic
from gdqn.errors import GdqnError
from gdqn.export.playing import Request, play

SIZE = (800, 450)
# A GIF counts time in hundredths of a second, so this must divide 100.
FPS = 20
# Fewer colours than a GIF's 256 compress better, and flat shading needs no more.
COLOURS = 127
PALETTE_SAMPLES = 12


def record(game: Path, request: Request, seconds: float, out: Path) -> list[dict]:
    """Returns the endings of the episodes that the clip shows."""
    # Opened first, so that a path that cannot be written fails before the slow part.
    with atomic.replacing(out) as file, tempfile.TemporaryDirectory(prefix="gdqn-clip-") as work:
        window = ["--fixed-fps", str(FPS), "--disable-vsync", "--resolution", "{}x{}".format(*SIZE)]
        clip = {"frames": Path(work).as_posix(), "count": max(1, round(seconds * FPS))}
        endings = play(game, request, window, clip=clip)
        pictures = sorted(Path(work).glob("*.png"))
        if not pictures:
            raise GdqnError("The window closed before it drew a frame. Leave it open to record.")
        palette = _palette(pictures[:: max(1, len(pictures) // PALETTE_SAMPLES)])
        # With one palette and no dithering, what stands still is stored only once.
        frames = (_read(x).quantize(palette=palette, dither=Image.Dither.NONE) for x in pictures)
        next(frames).save(
            file, "GIF", save_all=True, append_images=frames, duration=1000 // FPS, loop=0
        )
    return endings


def _read(picture: Path) -> Image.Image:
    """A desktop may have given the window another size than it asked for."""
    with Image.open(picture) as image:
        return ImageOps.fit(image, SIZE)


def _palette(pictures: list[Path]) -> Image.Image:
    sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(pictures)))
    for index, picture in enumerate(pictures):
        sheet.paste(_read(picture), (0, SIZE[1] * index))
    return sheet.quantize(COLOURS, Image.Quantize.FASTOCTREE)
