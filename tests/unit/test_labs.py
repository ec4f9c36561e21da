"""The lab engine, without a browser."""

import io
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_lib.live import (
    Experiment,
    Lab,
    Progress,
    Style,
    integer,
    log,
    number,
    panel,
    points,
    short,
)
from lecture_lib.live.painter import exits
from lecture_lib.saving import WIDGET
from tests.frontend import FrontEnd
from tests.lessons.loading import recorded

RED = Style("#ff0000", "$_<b>$", width=4)


def level(view, y, scale, xy):
    view.line([0, 1], y / 10 / scale, RED)
    return f"{y} with {len(xy)} points"


@pytest.fixture
def lab():
    parts = dict(
        view=panel("_$^$", ("x", 0, 1), ("y", 0, 1)),
        y=integer("Height", 0, 20, 5),
        scale=log("Scale", 0.1, 10, 1, off=True, active=lambda y: y > 0),
        xy=points(lambda y: [[0, y / 20], [1, 1]], on="view"),
    )
    presets = {
        "High": dict(y=9, scale=1.234),
        "Small": dict(scale=10),
        "Doubled": lambda y: dict(y=2 * y),
    }
    made = Lab(Experiment(level, parts, presets))
    yield made
    made.close()


def red_rows(pixels, picture):
    """The heights, as fractions of the panel, at which its middle column is reddish."""
    dpi, [box] = pixels.shape[1] / 9.6, picture.page.boxes
    pixels = pixels[: round(dpi * picture.page.height)]  # A file has words below.
    red, green, _ = pixels[::-1, round(dpi * (box.left + box.width / 2))].T.astype(int)
    heights = (np.flatnonzero(red > green + 40) + 0.5) / dpi
    return (heights[heights < box.bottom + box.height] - box.bottom) / box.height


def test_a_mark_lands_where_the_axes_say_in_every_format(lab):
    picture = lab.experiment.picture(y=7)
    file = np.array(PIL.Image.open(io.BytesIO(picture.file("png"))).convert("RGB"))
    for pixels in (picture.pixels(100), picture.pixels(250), file):
        assert red_rows(pixels, picture).mean() == pytest.approx(0.7, abs=0.005)
    svg = picture.file("svg")
    assert ElementTree.fromstring(svg).tag.endswith("svg") and svg.count(b"stroke: #ff0000") == 2


def test_pin_keeps_a_ghost_until_reset(lab, tmp_path):
    lab.pin()
    lab.set(y=2)
    lab.save(tmp_path / "pinned.png")
    shown = np.array(PIL.Image.open(tmp_path / "pinned.png").convert("RGB"))
    assert set(red_rows(shown, lab.picture).round(1)) == {0.2, 0.5}
    assert lab.screen.shown["ghost"] == "5 with 2 points"
    lab.reset()
    assert lab.screen.marks == recorded(lab.experiment.picture())[-1]


def test_an_exception_shows_and_the_next_good_setting_recovers(lab, capsys):
    lab.board.widgets["scale"].index = 0
    assert lab.screen.shown["error"].startswith("ZeroDivisionError")
    assert "ZeroDivisionError" in capsys.readouterr().err
    lab.board.widgets["scale"].index = 3
    assert "error" not in lab.screen.shown


def test_the_line_of_code_brings_back_the_same_picture(lab):
    lab.set(y=8, scale=2.3456, xy=[[0, 0], [0.5, 0.25], [1, 1]])
    code, frame = lab.screen.shown["code"], lab.screen.marks
    lab.reset()
    exec(code, {"level": lab})
    assert (lab.screen.marks, lab.screen.shown["caption"]) == (frame, "8 with 3 points")
    assert lab.board.widgets["scale"].value == 2.3456


def test_points_are_dealt_again_only_when_their_source_changes(lab):
    lab.screen.dragged = {"rows": [[0, 0], [0.5, 0.5], [1, 1]]}
    lab.set(scale=10)
    assert len(lab.settings["xy"]) == 3
    lab.set(y=10)
    assert lab.settings["xy"].tolist() == [[0, 0.5], [1, 1]]


def test_presets_disabling_and_hiding(lab):
    lab.preset("High")
    assert (lab.board.widgets["y"].value, lab.board.widgets["scale"].value) == (9, 1.234)
    lab.set(y=0)
    lab.hide("y")
    assert lab.board.widgets["scale"].disabled and lab.board.widgets["y"].layout.display == "none"


def test_a_preset_changes_only_what_it_names_and_may_depend_on_the_settings(lab):
    lab.set(y=7, xy=[[0, 0], [0.5, 0.5], [1, 0]])
    lab.preset("Small")
    assert (lab.settings["y"], lab.settings["scale"], len(lab.settings["xy"])) == (7, 10, 3)
    lab.preset("Doubled")
    assert (lab.settings["y"], lab.settings["scale"]) == (14, 10)


def test_a_button_that_cannot_do_its_work_says_why_in_the_lab(lab):
    lab.set(y=11)
    [doubled] = [b for b in lab.widget.children[1].children if b.description == "Doubled"]
    doubled.click()
    assert "from 0 to 20, not 22" in lab.screen.shown["error"] and lab.settings["y"] == 11


def test_after_an_exception_there_is_no_picture_to_save_or_pin(lab, tmp_path):
    lab.set(scale=0)
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        lab.save(tmp_path / "old.png")
    lab.pin()
    assert list(tmp_path.iterdir()) == [] and lab.screen.shown["pinned"] is None


@pytest.mark.parametrize(
    ("look", "message"),
    [
        (dict(color="grean"), "'grean' is not a colour"),
        (dict(marker="blob"), "blob"),
        (dict(alpha=7), "alpha"),
        (dict(size="big"), "TypeError"),
    ],
)
def test_a_slip_in_a_style_is_one_line_in_a_lab_that_still_appears(look, message, capsys):
    def slip(view):
        view.points([0.5], [0.5], **look)
        return ""

    lab = Lab(Experiment(slip, dict(view=panel("View"))))
    assert message in lab.screen.shown["error"] and WIDGET in lab._repr_mimebundle_()[0]
    assert "lecture_lib" not in capsys.readouterr().err
    lab.close()


def test_a_counting_slider_follows_the_points():
    def count(view, size, xy):
        return f"{size} {len(xy)}"

    def deal(size):
        return np.zeros((size, 2))

    xy = points(deal, on="view", most=5, count="size")
    lab = Lab(Experiment(count, dict(view=panel("View"), size=integer("Size", 2, 5, 3), xy=xy)))
    lab.screen.dragged = {"rows": [[1, 1]] * 4}
    assert (lab.board.widgets["size"].value, lab.picture.caption) == (4, "4 4")
    assert lab.settings["xy"].all()
    lab.close()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (dict(y=21), "from 0 to 20"),
        (dict(y=1.5), "whole number"),
        (dict(z=1), "no setting 'z'"),
        (dict(xy=[[0, 0]]), "2 to 200 points"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(lab, changes, message):
    before = lab.screen.shown
    with pytest.raises((ValueError, TypeError), match=message):
        lab.set(**changes)
    assert lab.screen.shown is before and lab.settings["y"] == 5


def test_a_long_lab_goes_on_when_asked_and_is_abandoned_by_a_move(monkeypatch):
    monkeypatch.setattr("lecture_lib.live.wiring.FRAME_SECONDS", 0)

    def slow(view, goal):
        for done in range(1, goal + 1):
            yield Progress(f"{done} of {goal}", done / goal)

    lab = Lab(Experiment(slow, dict(view=panel("View"), goal=integer("Goal", 1, 9, 3))))
    lab.go_on()
    assert lab.screen.shown["caption"] == "2 of 3"
    lab.set(goal=9)
    assert (lab.screen.shown["caption"], lab.screen.shown["done"]) == ("1 of 9", 1 / 9)
    lab.finish()
    assert (lab.screen.shown["caption"], lab.screen.shown["done"]) == ("9 of 9", 1)
    lab.close()


def test_a_curve_is_flagged_where_it_crosses_the_edge_and_not_between_pieces():
    at = np.array([[0, 0.5], [0.4, 1.5], [0.6, 0.5], [1, 0.5]])
    flags = {
        symbol: xy.tolist() for xy, symbol in exits(at, np.array([True, False, True])) if len(xy)
    }
    assert flags == {"^": [[0.2, 1.0]]}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.floats(), min_size=1, max_size=6), st.booleans())
def test_any_numbers_can_be_drawn(values, logarithmic):
    def draw(view):
        for mark in (view.line, view.points, view.bars):
            mark(np.linspace(0, 1, len(values)), values)
        return " ".join(map(short, values))

    y = ("y", 1e-3, 1, "log") if logarithmic else ("y", 0, 1)
    picture = Experiment(draw, dict(view=panel("View", y=y))).picture()
    assert picture.pixels(50).shape[-1] == 3 and all(recorded(picture))
    assert "nan" not in picture.caption and "inf" not in picture.caption


def test_short_numbers():
    numbers = [0, -0.0, 0.012345, 1234.5, -2, 1e-5, 2.5e9, 999999.9, 100]
    assert list(map(short, numbers)) == [
        "0",
        "0",
        "0.0123",
        "1,230",
        "−2",
        "10⁻⁵",
        "2.5×10⁹",
        "10⁶",
        "100",
    ]


def test_importing_and_drawing_change_no_global_setting():
    program = """
import sys, jax, matplotlib
before = dict(jax.config.values), dict.copy(matplotlib.rcParams)
from lecture_lib import datasets, linear, live, teaching, training, views
linear.ridge([[0], [1]], [0, 1], 1)
live.Experiment(lambda view: "", dict(view=live.panel("View"))).picture().file("svg")
assert before == (dict(jax.config.values), dict.copy(matplotlib.rcParams))
assert not {"sklearn", "optax", "pyarrow"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


CELL = """
from lecture_lib import datasets, polynomials, views
from lecture_lib.live import integer, lab, number, panel

@lab(noise=number("Noise", 0, 1, 0.3, step=0.0004), fit=panel("Fit", y=("y", -2, 2)))
def leaky(fit, noise):
    data = datasets.noisy_sine(12, noise, even=True)
    fit.line(data.x, polynomials.predict(polynomials.fit(data.x, data.y, 9), data.x))
    return str(noise)
"""
MEASURE = """
import gc, psutil
gc.collect()
print(psutil.Process().memory_info().rss >> 20, len(gc.get_objects()))
"""


def test_running_again_and_moving_leak_neither_widgets_nor_memory():
    def work(runs, moves):
        for _ in range(runs):
            assert front.execute(CELL).errors == []
        [slider] = front.controls("leaky")
        assert all(front.set(slider, "index", index).pictures for index in range(moves))
        return np.array([len(front.widgets), *map(int, front.execute(MEASURE).printed.split())])

    with FrontEnd() as front:
        before = work(100, 100)  # The allocator and the caches settle first.
        widgets, megabytes, objects = work(100, 2000) - before
    # One leaked picture a move, or one leaked lab a run, would be tens of thousands of objects.
    assert widgets == 0 and megabytes < 15 and objects < 3000


def test_a_full_garbage_collection_skips_the_imports_but_not_later_labs():
    count = "import gc; print(len(gc.get_objects()), gc.get_freeze_count())"
    with FrontEnd() as front:
        first, second = (front.execute(f"{CELL}\n{count}").printed.split() for _ in range(2))
    assert int(first[0]) < int(first[1]) / 3 and int(second[1]) <= int(first[1])


def test_a_rounding_error_makes_no_stop_of_its_own():
    slider = number("w", 0, 30, 2, step=0.1)
    assert slider.accept(3 * 8.7) == 26.1 != 3 * 8.7
    assert slider.including([3 * 8.7, 0.1 + 0.2]).options == slider.options


def test_both_kinds_of_slider_write_a_minus_sign():
    assert integer("n", -2000, 0, 0).show(-1100) == number("x", -2000, 0, 0).show(-1100) == "−1,100"
