"""What goes wrong in a lecture, with real lessons on a server that is set up as Binder's is."""

import base64
import io
import re
import signal

import nbformat
import numpy as np
import PIL.Image
import psutil
import pytest
from playwright.sync_api import expect

from lecture_lib.saving import LAB, WIDGET
from tests.browser.jupyter import (
    SESSION,
    binder,
    command,
    drag_slider,
    edit,
    find_lab,
    in_kernel,
    kernels,
    megabytes,
    notebook,
    spot,
    start_labs,
    wait_until_idle,
)
from tests.browser.pictures import wait_until_settled
from tests.lessons.loading import NAMES

LESSON, LABS = "06_overfitting.ipynb", 6
# As on mybinder.org, but after 12 idle seconds and not 600.
CULLER = [
    f"--MappingKernelManager.{setting}"
    for setting in ("cull_idle_timeout=12", "cull_interval=1", "cull_connected=True")
]


@pytest.fixture
def server(tmp_path):
    with binder(tmp_path) as running:
        yield running


@pytest.fixture
def page(browser, server):
    with notebook(browser, server.url(LESSON)) as page:
        yield page


def state(lab):
    return lab.locator(".lab-code, .lab-caption, .lab-pinned, .widget-readout").all_text_contents()


def work(page):
    """Pin, place a point and move a slider. Returns all that the lab then says."""
    lab = find_lab(page, "overfitting")
    lab.get_by_role("button", name="Pin").click()
    page.mouse.click(*spot(lab.locator(".lab-handles"), 0.75, 0.9))
    expect(lab.locator("code")).to_contain_text("xy=")
    drag_slider(page, lab, "Degree", to=0.2)
    wait_until_settled(page, lab)
    said = state(lab)
    assert "degree=3, size=15," in said[-1] and said[-2].startswith("Pinned")
    return said


def is_back(page, said):
    expect(page.locator(".lab canvas")).to_have_count(LABS)
    expect(page.locator(".jp-Dialog")).to_have_count(0)
    lab = find_lab(page, "overfitting")
    wait_until_settled(page, lab)
    assert state(lab) == said
    lab.get_by_role("button", name="Reset").click()
    expect(lab.locator("code")).to_have_text(
        "overfitting.set(degree=12, size=14, noise=0.3, seed=0)"
    )


def menu(page, title, item):
    page.locator(".lm-MenuBar").get_by_text(title, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


@pytest.mark.parametrize("way", ["the notice", "Run All"])
def test_after_the_culler_one_press_brings_all_back_in_the_same_place(browser, tmp_path, way):
    with binder(tmp_path, *CULLER) as server, notebook(browser, server.url(LESSON)) as page:
        said, lab, [kernel] = work(page), find_lab(page, "overfitting"), kernels(server)
        kernel.wait(timeout=60)
        slider = lab.get_by_role("slider", name="Degree")
        for key, degree in [("ArrowRight", 4), ("ArrowLeft", 3)]:
            slider.press(key)
            expect(lab.locator("code")).to_contain_text(f"degree={degree},")
        expect(lab.locator(".lab-stopped")).to_contain_text("has stopped")
        place = lab.bounding_box()["y"]
        lab.evaluate("lab => lab.classList.add('old')")
        start_labs(page, lab) if way == "the notice" else menu(page, "Run", "Run All Cells")
        expect(page.locator(".lab:not(.old)")).to_have_count(LABS)
        wait_until_settled(page, lab)
        assert lab.bounding_box()["y"] == pytest.approx(place, abs=5)
        is_back(page, said)


@pytest.mark.parametrize("lesson", ["00_start_here", "09_l1_and_l2"])
def test_run_all_before_jupyterlab_has_missed_the_kernel(browser, server, lesson):
    with notebook(browser, server.url(f"{lesson}.ipynb")) as page:
        labs = in_kernel(page, "len(__import__('lecture_lib').live.open_labs())")
        kernel = page.evaluate(f"{SESSION}.session.kernel.id")
        page.request.delete(server.url(kernel, "api/kernels"))
        command(page, "runmenu:run-all")
        wait_until_idle(page)
        expect(page.locator(".lab canvas")).to_have_count(labs)
        assert in_kernel(page, "len(__import__('lecture_lib').live.open_labs())") == labs
        expect(page.locator("h1")).to_be_in_viewport()


def test_a_move_that_the_kernel_never_saw_is_kept_when_it_crashes(page, server):
    work(page)
    lab = find_lab(page, "overfitting")
    kernels(server)[0].send_signal(signal.SIGKILL)
    page.locator(".jp-Dialog").get_by_role("button").click()  # JupyterLab's own notice.
    drag_slider(page, lab, "Noise σ", to=1)
    start_labs(page, lab)
    expect(find_lab(page, "overfitting").locator("code")).to_contain_text(
        "degree=3, size=15, noise=0.6,"
    )


def test_a_restart_loses_nothing_and_a_broken_cell_stops_no_lab(page):
    said = work(page)
    page.evaluate("""() => jupyterapp.shell.currentWidget.model.sharedModel
        .insertCell(1, {cell_type: 'code', source: '1 / 0'})""")
    page.evaluate(f"{SESSION}.restartKernel()")
    start_labs(page, find_lab(page, "overfitting"))
    is_back(page, said)


def test_a_reload_loses_nothing_although_nothing_was_saved(page):
    said = work(page)
    page.reload()
    wait_until_idle(page)
    start_labs(page)
    is_back(page, said)


def test_a_reload_during_play_keeps_the_epoch_and_leaves_the_kernel_idle(browser, server):
    with notebook(browser, server.url("14_playground.ipynb")) as page:
        lab = find_lab(page, "build")
        lab.get_by_role("button", name="Play", exact=True).click()
        expect(lab.locator("code")).to_contain_text(re.compile(r"epoch=1\d\d,"))
        page.reload()
        wait_until_idle(page)
        page.wait_for_timeout(2000)
        epoch = in_kernel(page, "build.settings['epoch']")
        page.wait_for_timeout(1000)
        assert in_kernel(page, "build.settings['epoch']") == epoch
        start_labs(page)
        assert 38 < in_kernel(page, "build.settings['epoch']") <= epoch


def test_the_banner_gives_way_to_a_reader(browser, server):
    with notebook(browser, server.url(LESSON), run=False) as page:
        page.get_by_role("button", name="Only read").click()
        expect(page.locator(".lesson-banner")).to_be_hidden()


def test_control_s_in_a_lab_saves_what_the_student_sees(page, server):
    def picture(path):
        outputs = [o for cell in nbformat.read(path, 4).cells for o in cell.get("outputs", [])]
        assert not any(WIDGET in output.get("data", {}) for output in outputs)
        return next(o for o in outputs if o.get("metadata", {}).get(LAB) == {"lab": "overfitting"})

    work(page)
    lab = find_lab(page, "overfitting")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and LESSON in response.url
    ):
        lab.get_by_role("slider", name="Degree").press("Control+s")
    saved = picture(server.root / LESSON)
    assert saved.metadata["image/png"]["alt"] == lab.locator(".lab-caption").text_content()
    png = PIL.Image.open(io.BytesIO(base64.b64decode(saved.data["image/png"]))).convert("RGB")
    handles, canvas = lab.locator(".lab-handles"), lab.locator("canvas").bounding_box()
    x, y = spot(handles, 0.75, 0.9)
    place = np.array([x - canvas["x"], y - canvas["y"]]) * png.width / canvas["width"]
    assert png.getpixel(tuple(place.round())) == (0, 114, 178)  # The point that was placed.


def test_a_download_after_the_server_has_gone_carries_on_another_day(browser, server, tmp_path):
    with notebook(browser, server.url(LESSON)) as page:
        said = work(page)
        edit(page, "return ...", "return ...  # My latest edit.", run=False)
        lab = find_lab(page, "overfitting")
        wait_until_settled(page, lab)
        for process in [psutil.Process(server.pid), *kernels(server)]:
            process.kill()
        # JupyterLab's own notice comes with its next poll, and would take the focus and the key.
        page.add_locator_handler(page.locator(".jp-Dialog"), lambda: page.keyboard.press("Escape"))
        lab.get_by_role("slider", name="Degree").dispatch_event("pointerup")
        expect(lab.locator(".lab-stopped")).to_contain_text("server is not answering")
        lab.get_by_role("button", name="Start the labs").click()
        expect(page.locator(".lesson-banner")).to_contain_text("File ▸ Download")
        command(page, "notebook:run-all-cells")
        expect(page.locator(".lab canvas")).to_have_count(LABS)
        with page.expect_download() as download:
            menu(page, "File", "Download")
        text = download.value.path().read_text(encoding="utf-8")
    assert "My latest edit." in text and said[-3] in text
    nbformat.validate(nbformat.reads(text, 4))
    with binder(tmp_path / "another day") as server:
        (server.root / "mine.ipynb").write_text(text, encoding="utf-8")
        with notebook(browser, server.url("mine.ipynb"), run=False) as page:
            expect(page.locator(".jp-RenderedImage img")).to_have_count(LABS)
            assert "model not found" not in page.content()
            page.wait_for_timeout(1000)
            assert in_kernel(page, "'overfitting' in globals()") is False  # Nothing ran unasked.
            start_labs(page)
            is_back(page, said)


@pytest.mark.parametrize("rows", [40, 600_000], ids=["small", "too large for session storage"])
def test_a_table_and_its_choices_outlive_a_reload_and_a_restart(browser, server, rows):
    numbers = np.random.default_rng(0).integers(1000, size=(rows, 4))
    table = "a,b,c,d\n" + "".join(f"{a},{b},{c},{d}\n" for a, b, c, d in numbers)
    with notebook(browser, server.url("15_your_data.ipynb")) as page:
        form = page.locator(".chooser")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": table.encode()}
        form.get_by_label("Upload a CSV file").set_input_files(file)
        expect(form.get_by_role("status")).to_contain_text("mine.csv")
        form.get_by_role("checkbox", name="b").uncheck()
        form.get_by_role("combobox", name="Target").select_option("a")
        expect(form.get_by_role("status")).to_contain_text("predicting 'a'")
        page.wait_for_timeout(2000)
        page.evaluate(f"{SESSION}.restartKernel()")
        page.reload()
        wait_until_idle(page)
        start_labs(page)
        expect(form.get_by_role("status")).to_contain_text("mine.csv: predicting 'a'")
        expect(form.get_by_role("checkbox", name="b")).not_to_be_checked()
        expect(find_lab(page, "your_degree")).to_contain_text("Table: mine.csv")


def test_a_busy_kernel_is_not_called_stopped_and_a_move_is_caught_up(page):
    lab = find_lab(page, "overfitting")
    page.evaluate(
        f"void {SESSION}.session.kernel.requestExecute({{code: 'import time; time.sleep(6)'}})"
    )
    drag_slider(page, lab, "Random seed", to=1)
    expect(lab.locator(".lab-stopped")).to_contain_text("kernel is busy")
    expect(lab.get_by_role("button", name="Start the labs")).to_be_hidden()
    expect(lab.locator("code")).to_contain_text("seed=20")
    expect(lab.locator(".lab-stopped")).to_be_hidden()


def test_a_move_that_the_network_loses_costs_one_press(page):
    lab = find_lab(page, "overfitting")
    wait_until_settled(page, lab)
    page.evaluate("""() => {
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (data) {
        if (!new TextDecoder().decode(data).includes('"index"')) return send.call(this, data);
        WebSocket.prototype.send = send;
      };
    }""")
    drag_slider(page, lab, "Random seed", to=1)
    expect(lab.locator(".lab-stopped")).to_contain_text("interrupted")
    start_labs(page, lab)
    assert in_kernel(page, "overfitting.settings['seed']") == 20


def test_a_lab_displayed_twice_stays_in_step(page):
    edit(page, "return views.diagnosis(*errors, now=degree)", "return str(degree)\n\n\noverfitting")
    first, second = page.locator(".lab", has_text="overfitting.set(").all()
    second.scroll_into_view_if_needed()
    drag_slider(page, second, "Degree", to=0)
    for lab in (first, second):
        expect(lab.locator(".lab-caption")).to_have_text("0")


def test_the_whole_course_in_open_tabs_stays_under_the_memory_limit(browser, server):
    with notebook(browser, server.url(f"{NAMES[0]}.ipynb"), run=False) as page:
        for name in NAMES:
            command(page, "docmanager:open", {"path": f"{name}.ipynb"})
            wait_until_idle(page)
            start_labs(page)
            assert megabytes(server) < 1800, name
        assert len(kernels(server)) == 3
        command(page, "docmanager:open", {"path": f"{NAMES[0]}.ipynb"})
        start_labs(page, find_lab(page, "too_good"))
        drag_slider(page, find_lab(page, "too_good"), "Degree", to=0)
        expect(find_lab(page, "too_good").locator("code")).to_contain_text("degree=0,")


STALL_AS_A_WIDGET_LOADS = """() => {
  const make = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    for (const end = Date.now() + 2100; Date.now() < end; );
    return make(blob);
  };
}"""


def test_a_laptop_that_stalls_as_the_labs_load_loses_none_of_them(browser, server):
    with notebook(browser, server.url("15_your_data.ipynb"), run=False) as page:
        page.evaluate(STALL_AS_A_WIDGET_LOADS)
        start_labs(page)
        page.mouse.wheel(0, 1)
        expect(page.locator(".chooser").get_by_role("status")).to_contain_text("predicting")
        lab = find_lab(page, "your_degree")
        before = lab.locator(".lab-caption").text_content()
        drag_slider(page, lab, "Degree", to=0)
        wait_until_settled(page, lab)
        expect(lab.locator("code")).to_contain_text("degree=0")
        assert lab.locator(".lab-caption").text_content() != before
