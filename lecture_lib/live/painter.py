"""Paint marks with a matplotlib renderer: the recorder for a live picture, Agg or SVG for a file.

Going to the renderer directly skips the artists, which cost more than the drawing.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import PIL.Image
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from .frames import Box, Frame
from .plot import Drawing
from .recorder import Recorder
from .sketch import Mark
from .style import Style

FONT = FontProperties(family="DejaVu Sans", size=text_to_path.FONT_SCALE)
# In panel widths. Agg's integers overflow far from the panel, but it trims a line by itself first.
FAR, FAR_FOR_A_LINE = 50, 1e9
MAX_FLAGS = 12
_AS_IS = IdentityTransform()
# For each edge: the coordinate that crosses it, where it is, and the marker that points out.
_EDGES = ((1, 1, "^"), (1, 0, "v"), (0, 1, ">"), (0, 0, "<"))


@functools.lru_cache(maxsize=64)
def _marker(symbol: str) -> tuple[Path, bool]:
    marker = MarkerStyle(symbol)
    return marker.get_path().transformed(marker.get_transform()), marker.is_filled()


@functools.lru_cache(maxsize=1024)
def _outline(words: str) -> Path:
    """The letters as one path, for a font of size 1."""
    vertices, codes = text_to_path.get_text_path(FONT, words, ismath=False)
    return Path(np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, codes)


def exits(at: np.ndarray, joined: np.ndarray | None) -> list[tuple[np.ndarray, str]]:
    """Where marks at these fractions of the axes leave them, with a marker pointing out.

    `joined` says for each vertex but the first whether a stroke leads to it.
    """
    outside = np.abs(at - 0.5).max(axis=1) > 0.505
    known = ~np.isnan(at[:, 0] + at[:, 1])
    beyond = places = at[outside & known]
    if joined is not None and (known & ~outside).any():
        # Flag each crossing once, and not every vertex beyond the edge.
        crossing = np.flatnonzero((outside[:-1] != outside[1:]) & joined & known[:-1] & known[1:])
        beyond, within = at[crossing + outside[crossing + 1]], at[crossing + outside[crossing]]
        with np.errstate(divide="ignore", invalid="ignore"):
            share = np.abs((beyond.clip(0, 1) - within) / (beyond - within))
        share = np.where(beyond == beyond.clip(0, 1), 1, share).min(axis=1, keepdims=True)
        places = within + share.clip(0, 1) * (beyond - within)
    keep = slice(None, None, 1 + len(beyond) // MAX_FLAGS)
    beyond, places = beyond[keep], places[keep].clip(0, 1)
    return [
        (places[(beyond[:, i] > 1) if edge else (beyond[:, i] < 0)], symbol)
        for i, edge, symbol in _EDGES
    ]


class Painter:
    """Paints into one panel."""

    def __init__(self, renderer: Any, frame: Frame, box: Box) -> None:
        self.renderer, self.frame, self.box = renderer, frame, box
        self.point = renderer.points_to_pixels(1.0)
        self.corner, self.size = np.reshape(box, (2, 2)) * 72 * self.point
        self.clip = Bbox([self.corner, self.corner + self.size])

    def paint(self, marks: Sequence[Mark]) -> None:
        flags = []
        for mark in marks:
            if not len(mark.xy):
                continue
            at = self.fractions(mark)
            getattr(self, f"_{mark.kind}")(self.corner + at * self.size, mark.style, mark.detail)
            if isinstance(self.renderer, Recorder) and self.renderer.notes_ghosts and mark.ghost:
                self.renderer.note_ghost(self._line_pen(mark.ghost))
            if not mark.scenery:
                flags += [(*flag, mark.style) for flag in self._flags(at, mark)]
        for at, symbol, style in flags:
            look = Style(style.color, marker=symbol, size=9, alpha=max(style.alpha, 0.6))
            self._points(self.corner + at * self.size, look, None, clipped=False)

    def fractions(self, mark: Mark) -> np.ndarray:
        xy, at = mark.xy, np.empty_like(mark.xy)
        with np.errstate(over="ignore"):
            at[:, 0], at[:, 1] = self.frame.x.fraction(xy[:, 0]), self.frame.y.fraction(xy[:, 1])
        if mark.kind != "line":
            return at.clip(-FAR, FAR, out=at)
        # Clipping both coordinates would turn a diverging path into a false diagonal.
        at[np.abs(at).min(axis=1) > FAR_FOR_A_LINE] = np.nan
        return at.clip(-FAR_FOR_A_LINE, FAR_FOR_A_LINE, out=at)

    def _flags(self, at: np.ndarray, mark: Mark) -> list[tuple[np.ndarray, str]]:
        if mark.kind == "area":  # Bars: only the middle of each one's far end counts.
            at = at.reshape(-1, 5, 2)[:, 1:3].mean(axis=1)
        if not ((at < 0) | (at > 1)).any():
            return []
        joined = mark.detail[1:] == Path.LINETO if mark.kind == "line" else None
        return [flag for flag in exits(at, joined) if len(flag[0])]

    def _pen(self, color: Any, width: float, clipped: bool = True) -> Any:
        pen = self.renderer.new_gc()
        pen.set_foreground(color, isRGBA=True)
        pen.set_linewidth(width)
        pen.set_snap(False)
        if clipped:
            pen.set_clip_rectangle(self.clip)
        return pen

    def _line_pen(self, style: Style) -> Any:
        pen = self._pen(to_rgba(style.color, style.alpha), style.width)
        if style.width < 2:  # Round corners are dear, and on a thin line they do not show.
            pen.set_joinstyle("bevel")
        if style.dash:
            pen.set_dashes(0, [length * style.width for length in style.dash])
        return pen

    def _line(self, xy: np.ndarray, style: Style, codes: np.ndarray) -> None:
        self.renderer.draw_path(self._line_pen(style), Path(xy, codes), _AS_IS)

    def _figure(self, _xy: np.ndarray, _style: Style, drawing: Drawing) -> None:
        drawing.draw(self.renderer, self.box)

    def _area(self, xy: np.ndarray, style: Style, codes: np.ndarray) -> None:
        color = to_rgba(style.color, style.alpha)
        pen = self._pen(color, style.width if style.hollow else 0)
        self.renderer.draw_path(pen, Path(xy, codes), _AS_IS, None if style.hollow else color)

    def _points(self, xy: np.ndarray, style: Style, _: None, clipped: bool = True) -> None:
        shape, fillable = _marker(style.marker)
        color = to_rgba(style.color, style.alpha)
        solid = fillable and not style.hollow
        # A white rim keeps overlapping points apart.
        edge, width = (
            ((1, 1, 1, style.alpha), style.size / 10) if solid else (color, style.width / 2)
        )
        pen = self._pen(edge, width, clipped=False)
        if clipped:  # Whole or not at all: a point at the very edge must not be cut in half.
            reach = self.size / 2 + self.point
            xy = xy[(np.abs(xy - self.corner - self.size / 2) <= reach).all(axis=1)]
        if len(xy):
            scale = Affine2D().scale(style.size * self.point)
            self.renderer.draw_markers(
                pen, shape, scale, Path(xy), _AS_IS, color if solid else None
            )

    def _text(self, xy: np.ndarray, style: Style, detail: tuple[str, str]) -> None:
        words, align = detail
        if not words.strip():
            return
        outline, size = _outline(words), style.size * self.point
        width = np.asarray(outline.vertices)[:, 0].max()
        shift = {"left": 0, "center": 0.5, "right": 1}[align] * width
        place = Affine2D().translate(-shift, -0.36).scale(size).translate(*xy[0])
        color = to_rgba(style.color, style.alpha)
        self.renderer.draw_path(self._pen(color, 0, clipped=False), outline, place, color)

    def _image(self, xy: np.ndarray, _: Style, detail: tuple[np.ndarray, bool]) -> None:
        rgb, smooth = detail
        corner, far_corner = np.sort(xy, axis=0).round()
        rgba = np.full((*rgb.shape[:2], 4), 255, np.uint8)
        rgba[..., :3] = rgb[::-1]  # Renderers take the bottom row first.
        if isinstance(self.renderer, Recorder):
            place = Affine2D().scale(*far_corner - corner).translate(*corner)
            self.renderer.stretch_image(place, rgba, smooth)
            return
        width, height = (far_corner - corner) * self.renderer.get_image_magnification()
        method = PIL.Image.Resampling.BILINEAR if smooth else PIL.Image.Resampling.NEAREST
        small = PIL.Image.fromarray(rgba).convert("RGBX")  # RGBA without the cost of blending.
        pixels = np.array(small.resize((max(1, round(width)), max(1, round(height))), method))
        self.renderer.draw_image(self._pen((0, 0, 0, 1), 0), *corner, pixels)
