"""Recording the game as an animated GIF."""

import tempfile
from pathlib import Path

from PIL import Image, ImageOps

from gdqn import atomic
from gdqn.errors import GdqnError
from gdqn.export.play_request import Request
from gdqn.export.playing import play

SIZE = (800, 450)
# A GIF counts time in hundredths of a second, so this must divide 100.
FPS = 20
# Fewer colours than a GIF's 256 compress better, and flat shading needs no more.
COLOURS = 127
PALETTE_SAMPLES = 12


def frame_count(seconds: float) -> int:
    return max(1, round(seconds * FPS))


def record(game: Path, request: Request, seconds: float, out: Path) -> list[dict]:
    """Of the bundled game. Returns the endings of the episodes that the clip shows."""
    with tempfile.TemporaryDirectory(prefix="gdqn-clip-") as work:
        window = ["--fixed-fps", str(FPS), "--disable-vsync", "--resolution", "{}x{}".format(*SIZE)]
        clip = {"frames": Path(work).as_posix(), "count": frame_count(seconds)}
        endings = play(game, request, window, clip=clip)
        write_gif(sorted(Path(work).glob("*.png")), out)
    return endings


def write_gif(pictures: list[Path], out: Path, keeps_shape: bool = False) -> None:
    """With `keeps_shape`, the clip has the size of its first picture."""
    if not pictures:
        raise GdqnError("The window closed before it drew a frame. Leave it open to record.")
    with Image.open(pictures[0]) as first:
        size = first.size if keeps_shape else SIZE
    palette = _palette(pictures[:: max(1, len(pictures) // PALETTE_SAMPLES)], size)
    # With one palette and no dithering, what stands still is stored only once.
    frames = (_read(x, size).quantize(palette=palette, dither=Image.Dither.NONE) for x in pictures)
    with atomic.replacing(out) as file:
        next(frames).save(
            file, "GIF", save_all=True, append_images=frames, duration=1000 // FPS, loop=0
        )


def _read(picture: Path, size: tuple[int, int]) -> Image.Image:
    """A desktop may have given the window another size than it asked for."""
    with Image.open(picture) as image:
        return ImageOps.fit(image, size)


def _palette(pictures: list[Path], size: tuple[int, int]) -> Image.Image:
    width, height = size
    sheet = Image.new("RGB", (width, height * len(pictures)))
    for index, picture in enumerate(pictures):
        sheet.paste(_read(picture, size), (0, height * index))
    return sheet.quantize(COLOURS, Image.Quantize.FASTOCTREE)
