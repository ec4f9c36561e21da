"""Compare what a canvas shows with what matplotlib draws."""

import base64
import io
import zlib

import numpy as np
import PIL.Image
from playwright.sync_api import expect
from scipy import ndimage

from lecture_lib.live.screen import browser_source
from tests.browser.jupyter import in_kernel

CLIPPED = """lab => [...lab.querySelectorAll('.widget-label, .widget-readout, button')]
    .filter(e => e.offsetParent && e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"""
# Matplotlib moves letters, ticks and markers onto whole pixels, so it draws finer ones.
FINER = 3
REACH, SHADES = 1, 60  # The two smooth their edges in different ways.
# The lab's function is called afresh, so nothing that the lab has kept is trusted.
FRESH = "{0}._camera.composed({0}.experiment.picture(**{0}.settings)).resized{1}"
DRAWN = """(lambda pixels: [pixels.shape, __import__("base64").b64encode(
    __import__("zlib").compress(pixels.tobytes(), 1)).decode()])({}.pixels({}))"""
RECORDED = "[list(layer) for layer in {}.recordings() if layer]"
IS_A_REPLAY_OF = f"""async (canvas, [layers, size]) => {{
  {browser_source("replay.js")}
  const {{ width, height }} = canvas;
  const other = Object.assign(document.createElement("canvas"), {{ width, height }});
  replay(other, await Promise.all(layers.map((layer) => unpack(new Uint8Array(layer)))), size);
  return other.toDataURL() === canvas.toDataURL();
}}"""
QUIET = """() => new Promise((done) => {
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  let timer;
  const again = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (kernel.status !== 'idle') return again();
      kernel.anyMessage.disconnect(again);
      done();
    }, 400);
  };
  kernel.anyMessage.connect(again);
  again();
})"""


def page_size(canvas):
    """In inches."""
    return tuple(map(float, canvas.evaluate("canvas => canvas.style.aspectRatio").split("/")))


def on_canvas(canvas):
    png = base64.b64decode(canvas.evaluate("canvas => canvas.toDataURL()").split(",")[1])
    return np.array(PIL.Image.open(io.BytesIO(png)).convert("RGB"))


def _unexplained(one, other):
    """Pixels of `one` whose colour is not among those around the same place in `other`."""
    window = (2 * REACH + 1, 2 * REACH + 1, 1)
    low, high = ndimage.minimum_filter(other, window), ndimage.maximum_filter(other, window)
    return ((one < low - SHADES) | (one > high + SHADES)).any(axis=2)


def differences(one, other):
    """How many pixels differ. The pictures' bottom left corners coincide."""
    rows, columns = np.minimum(one.shape[:2], other.shape[:2])
    one, other = (
        ndimage.gaussian_filter(p[-rows:, :columns] * 1.0, (1, 1, 0)) for p in (one, other)
    )
    return int((_unexplained(one, other) | _unexplained(other, one)).sum())


def wait_until_settled(page, lab):
    """The kernel has had every move, and the browser has its last word."""
    page.evaluate(QUIET)
    expect(lab.locator(".lab-behind")).to_have_count(0)
    expect(lab.locator(".lab-caption")).to_have_attribute("aria-busy", "false")


def differences_from_the_kernel(page, lab, name):
    canvas = lab.locator("canvas")
    size, shown = page_size(canvas), on_canvas(canvas)
    dpi = FINER * shown.shape[1] / size[0]
    shape, packed = in_kernel(page, DRAWN.format(FRESH.format(name, size), dpi))
    drawn = np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.uint8).reshape(shape)
    drawn = np.array(PIL.Image.fromarray(drawn[len(drawn) % FINER :]).reduce(FINER))
    assert np.abs(np.subtract(drawn.shape, shown.shape)).max() <= 2
    return differences(shown, drawn)


def is_the_kernels_picture(page, lab, name):
    """To the pixel. Matplotlib will not do for a random picture: where a dash ends on a corner,
    rounding can give it a join in one renderer alone."""
    canvas = lab.locator("canvas")
    size = page_size(canvas)
    layers = in_kernel(page, RECORDED.format(FRESH.format(name, size)))
    return canvas.evaluate(IS_A_REPLAY_OF, [layers, size])
