"""Lesson 06 over a lecture hall's network."""

import contextlib
import os
import random
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.browser import jupyter
from tests.browser.jupyter import SESSION, drag, drag_slider, edit, find_lab, in_kernel, spot
from tests.browser.pictures import (
    differences_from_the_kernel,
    is_the_kernels_picture,
    on_canvas,
    wait_until_settled,
)
from tests.browser.slow_link import hall

SLIDERS = ["Degree", "Training examples", "Noise σ", "Random seed"]
LAST_LINE = "return views.diagnosis(*errors, now=degree)"
READOUTS = "[w.options[w.index][0] for w in overfitting.board.widgets.values()]"


@pytest.fixture(scope="module")
def page(browser, server):
    with (
        hall(server) as (link, distant),
        jupyter.notebook(
            browser, distant.url("06_overfitting.ipynb"), device_scale_factor=2
        ) as page,
    ):
        link.slow = True
        yield page
        link.slow = False


@pytest.fixture
def lab(page):
    lab = find_lab(page, "overfitting")
    lab.get_by_role("button", name="Reset").click()
    wait_until_settled(page, lab)
    return lab


@contextlib.contextmanager
def kernel_asleep(page):
    """Whatever appears meanwhile was in the browser already."""
    pid = in_kernel(page, "__import__('os').getpid()")
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def test_stops_and_presets_are_there_before_they_are_chosen(page, lab):
    slider = lab.get_by_role("slider", name="Degree")
    for target in (lab.get_by_role("button", name="Good"), slider):
        target.hover()
        wait_until_settled(page, lab)
    with kernel_asleep(page):
        lab.get_by_role("button", name="Underfit").click()
        expect(slider).to_have_attribute("aria-valuetext", "1")
        for degree in range(1, 15):
            expect(lab.locator("code")).to_contain_text(f"degree={degree},")
            slider.press("ArrowRight")
    wait_until_settled(page, lab)
    assert differences_from_the_kernel(page, lab, "overfitting") == 0


def test_a_picture_of_other_settings_fades(page, lab):
    with kernel_asleep(page):
        lab.get_by_role("slider", name="Random seed").press("ArrowRight")
        expect(lab.locator("canvas")).to_have_css("opacity", "0.4")
    expect(lab.locator("canvas")).to_have_css("opacity", "1")


def test_a_stale_picture_would_be_noticed(page, lab):
    assert is_the_kernels_picture(page, lab, "overfitting")
    in_kernel(page, "overfitting.settings.update(degree=11)")  # Without a redraw.
    assert not is_the_kernels_picture(page, lab, "overfitting")


def test_no_picture_is_kept_from_before_a_cell_ran(page, lab):
    slider = lab.get_by_role("slider", name="Degree")
    slider.hover()
    wait_until_settled(page, lab)
    page.evaluate(f"{SESSION}.session.kernel.requestExecute({{code: 'pass'}}).done")
    page.mouse.move(0, 0)
    with kernel_asleep(page):
        slider.press("ArrowLeft")
        expect(lab.locator("canvas")).to_have_css("opacity", "0.4")
        expect(lab.locator("code")).to_contain_text("degree=12,")


def test_a_dragged_point_does_not_wait_for_its_fit(page, lab):
    x, y = in_kernel(page, "overfitting.settings['xy'][6].tolist()")
    area, canvas = lab.locator(".lab-handles"), lab.locator("canvas")
    goal, box = spot(area, 0.7, 0.9), canvas.bounding_box()
    with kernel_asleep(page):
        drag(page, spot(area, x, (y + 2) / 4), goal)
        red, _, blue = on_canvas(canvas)[
            round(2 * (goal[1] - box["y"])), round(2 * (goal[0] - box["x"]))
        ]
        assert red < 50 < 150 < blue


def test_a_page_that_is_left_alone_falls_silent(page, lab):
    lab.get_by_role("slider", name="Noise σ").press("ArrowRight")
    lab.get_by_role("slider", name="Degree").hover()
    wait_until_settled(page, lab)
    page.evaluate(f"{SESSION}.session.kernel.anyMessage.connect(() => (window.spoke = true))")
    page.wait_for_timeout(3000)
    assert not page.evaluate("window.spoke")


def act(page, lab, rng):
    def somewhere():
        return spot(lab.locator(".lab-handles"), rng.uniform(0.1, 0.9), rng.uniform(0.1, 0.9))

    match rng.choice(
        ["drag", "drag", "keys", "keys", "hover", "button", "button", "point", "cell"]
    ):
        case "drag":
            drag_slider(page, lab, rng.choice(SLIDERS), to=rng.random(), steps=rng.randint(1, 12))
        case "keys":
            lab.get_by_role("slider", name=rng.choice(SLIDERS)).focus()
            for key in rng.choices(["ArrowLeft", "ArrowRight"], k=rng.randint(1, 5)):
                page.keyboard.press(key)
        case "hover":
            lab.get_by_role("slider", name=rng.choice(SLIDERS)).hover()
            page.wait_for_timeout(500)
        case "button":
            name = rng.choice(["Underfit", "Good", "Bishop", "Reset", re.compile("^(Pin|Unpin)$")])
            lab.get_by_role("button", name=name).click()
        case "point":
            drag(page, somewhere(), somewhere())
        case "cell":  # Changes every picture, without touching the lab's own cell.
            code = f"grid = np.linspace(0, {rng.uniform(0.3, 1):.2f}, 200)"
            page.evaluate(f"code => void {SESSION}.session.kernel.requestExecute({{code}})", code)
    page.wait_for_timeout(rng.choice([0, 0, 30, 120, 300]))


@pytest.mark.parametrize("seed", range(3))
def test_after_random_use_the_picture_is_the_kernels(page, lab, seed):
    rng = random.Random(seed)
    for turn in range(8):
        for _ in range(rng.randint(1, 6)):
            act(page, lab, rng)
        wait_until_settled(page, lab)
        if turn % 4 == 3:
            before = lab.locator("code").text_content()
            edit(page, LAST_LINE, f"fit.hline({rng.random():.2f})\n    {LAST_LINE}")
            lab = find_lab(page, "overfitting")
            wait_until_settled(page, lab)
            assert lab.locator("code").text_content() == before
        assert lab.locator(".widget-readout").all_text_contents() == in_kernel(page, READOUTS)
        code = in_kernel(page, "overfitting.experiment.code(overfitting.settings)")
        assert lab.locator("code").text_content() == code
        assert is_the_kernels_picture(page, lab, "overfitting")
