"""What a camera showed, and which parts of it decided the action, as images for the page."""

import base64
import io

import numpy as np
from PIL import Image, ImageFilter

HIGHLIGHT = (255, 214, 0)
# What lies outside the highlight is darkened by this much.
SHADE = 0.55
# Single pixels' shares are noisy, so they are blurred over this share of the image's side.
BLUR = 0.025


def picture(image: np.ndarray, channels: int) -> str:
    """`image` is [channel, y, x]. A history's newest frame is in its first `channels`."""
    return _address(_as_rgb(image, channels))


def attention(image: np.ndarray, channels: int, shares: np.ndarray) -> str:
    """The picture, lit where its pixels' `shares` of the action's lead are largest."""
    weight = np.abs(shares).sum(axis=0)
    sharp = Image.fromarray(np.uint8(255 * _up_to_one(weight)))
    blurred = sharp.filter(ImageFilter.GaussianBlur(BLUR * max(weight.shape)))
    light = _up_to_one(np.asarray(blurred, np.float32))[..., None]
    shaded = (1 - SHADE) * _as_rgb(image, channels)
    return _address(shaded + light * (np.array(HIGHLIGHT) - shaded))


def _up_to_one(values: np.ndarray) -> np.ndarray:
    return np.asarray(values / (values.max() or 1))


def _as_rgb(image: np.ndarray, channels: int) -> np.ndarray:
    colours = image[:3] if channels >= 3 else image[:1].repeat(3, axis=0)
    return colours.transpose(1, 2, 0)


def _address(pixels: np.ndarray) -> str:
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
