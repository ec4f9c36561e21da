"""Shots that are made ahead of the student."""

import itertools
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_lib.live import (
    Experiment,
    Lab,
    Progress,
    ahead,
    backdrop,
    choice,
    integer,
    panel,
    points,
)


class Clock:
    """Moves only when a lab's function says so."""

    now = 0.0

    def perf_counter(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(ahead, "time", Clock())
    return ahead.time


def wish(lab, *wishes, held=()):
    return lab._answer({"wishes": list(wishes), "held": list(held)})


def all_of(lab, wishes):
    """Ask as a browser does. Returns the shots and their layers."""
    shots, layers = {}, {}
    while missing := [w for w in wishes if w not in shots]:
        answer, buffers = wish(lab, *missing, held=layers)
        shots |= answer["shots"]
        layers |= dict(zip(answer["layers"], buffers, strict=True))
    return shots, layers


def dots(view, size, colour, xy):
    view.points(*xy.T, color=colour, label=colour)
    view.line([0, 1], size / 10)
    return f"{size} {colour} {xy.sum()}"


def lab_of(function, presets=None, **controls):
    return Lab(Experiment(function, dict(view=panel("View"), **controls), presets))


WISHES = st.sampled_from(["0:0", "0:3", "0:5", "1:0", "1:1", "preset:0", "preset:1"])


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.tuples(WISHES, st.booleans(), st.booleans()), max_size=4))
def test_a_shot_made_ahead_is_the_one_that_the_real_move_gives(moves):
    lab = lab_of(
        dots,
        {"Red": dict(colour="red"), "Next": lambda size: dict(size=size % 6 + 1)},
        size=integer("Size", 1, 6, 2),
        colour=choice("Colour", ["blue", "red"]),
        xy=points(lambda size: [[0.1 * n, 0.5] for n in range(size)], on="view", fewest=1),
    )
    for move, drag, pin in moves:
        if drag:
            lab.set(xy=lab.settings["xy"] * 0.9)
        if pin:
            lab.pin()
        before = lab.screen.shown
        shots, layers = all_of(lab, [move])
        assert lab.screen.shown is before
        control, stop = move.split(":")
        if control == "preset":
            lab.preset(list(lab.experiment.presets)[int(stop)])
        elif int(stop) == before["at"][int(control)]:
            continue  # A browser holds this one already.
        else:
            list(lab.board.widgets.values())[int(control)].index = int(stop)
        assert shots[move].items() <= lab.screen.shown.items()
        real = [lab.screen.axes, lab.screen.legend, lab.screen.marks]
        assert [layers[name] for name in shots[move]["layers"]] == real
    lab.close()


def test_a_setting_that_nobody_chose_fails_in_silence(capsys, recwarn):
    def noisy(view, n):
        if n != 1:
            print("at", n)
            warnings.warn("mind out", stacklevel=1)
        return str(1 / n)

    lab = lab_of(noisy, n=integer("N", 0, 2, 1))
    shots, _ = all_of(lab, ["0:0", "0:2", "0:99"])
    assert (shots["0:0"], shots["0:2"]["caption"], shots["0:99"]) == (None, "0.5", None)
    assert capsys.readouterr() == ("", "") and not recwarn and "error" not in lab.screen.shown


@pytest.mark.parametrize("stages", [1, 7])
@pytest.mark.parametrize("seconds", [0.001, 0.012, 0.03, 0.049])
def test_no_batch_takes_over_50_ms_and_all_arrive(clock, seconds, stages):
    def work(view, n):
        for stage in range(1, stages + 1):
            clock.now += seconds
            yield Progress(f"{n}", stage / stages)

    lab, shots = lab_of(work, n=integer("N", 0, 40, 0)), {}
    lab.finish()
    while missing := [f"0:{n}" for n in range(41) if f"0:{n}" not in shots]:
        start = clock.now
        shots |= wish(lab, *missing)[0]["shots"]
        assert clock.now - start <= 0.05
    assert [(s["caption"], s["done"]) for s in shots.values()] == [(f"{n}", 1) for n in range(41)]


@pytest.mark.parametrize("seconds", [0.002, 0.009, 0.02, 0.03])
def test_a_new_legend_does_not_start_late_in_a_batch(clock, monkeypatch, seconds):
    def work(view, n):
        clock.now += seconds
        view.hline(0.5, label=f"{seconds} {n // 3}")
        return ""

    def slow_legend(*arguments):
        clock.now += 0.035
        return add_legend(*arguments)

    add_legend = backdrop.add_legend
    monkeypatch.setattr(backdrop, "add_legend", slow_legend)
    lab, shots = lab_of(work, n=integer("N", 0, 20, 0)), {}
    while missing := [f"0:{n}" for n in range(21) if f"0:{n}" not in shots]:
        start = clock.now
        shots |= wish(lab, *missing)[0]["shots"]
        assert clock.now - start <= 0.05


def test_a_step_that_nearly_fills_a_batch_is_sent_in_that_batch(clock):
    def work(view, n):
        clock.now += 0.03
        return ""

    assert list(wish(lab_of(work, n=integer("N", 0, 9, 0)), "0:1", "0:2")[0]["shots"]) == ["0:1"]


def test_a_slow_lab_is_tried_once_in_case_it_was_only_compiling(clock):
    def slow(view, n):
        clock.now += 0.2 * (n < 5)
        return ""

    lab = lab_of(slow, n=integer("N", 0, 9, 0))
    answers = [wish(lab, "0:1", "0:2", "0:3")[0] for _ in range(3)]
    assert clock.now == pytest.approx(0.4) and answers[-1]["enough"]
    lab.set(n=7)
    assert list(wish(lab, "0:8")[0]["shots"]) == ["0:8"]


def test_of_a_long_experiment_only_the_first_stage_goes_ahead(clock):
    def long(view, n):
        for stage in itertools.count(1):
            clock.now += 0.02
            yield Progress(f"stage {stage}", stage / 1000)

    lab = lab_of(long, n=integer("N", 0, 9, 0))
    lab.finish()
    start, (shots, _) = clock.now, all_of(lab, [f"0:{n}" for n in range(10)])
    assert {shot["caption"] for shot in shots.values()} == {"stage 1"}
    assert clock.now - start == pytest.approx(10 * 0.02)


def test_working_ahead_does_not_starve_the_students_own_run(clock):
    def short(view, n):
        for stage in range(1, 6):
            clock.now += 0.02
            yield Progress(f"stage {stage}", stage / 5)

    lab = lab_of(short, n=integer("N", 0, 9, 0))
    assert all_of(lab, ["0:1"])[0]["0:1"]["caption"] == "stage 1"
    lab.finish()
    assert all_of(lab, ["0:2"])[0]["0:2"]["caption"] == "stage 5"


def test_a_long_stretch_with_no_picture_is_not_waited_for(clock):
    def long(view, n):
        yield Progress("begun", 0.5)
        for _ in range(100):
            clock.now += 0.02
            yield
        yield Progress("ended", 1)

    lab = lab_of(long, n=integer("N", 0, 9, 0))
    lab.finish()
    start, (shots, _) = clock.now, all_of(lab, ["0:1"])
    assert shots["0:1"]["caption"] == "begun" and clock.now - start < ahead.LONG_JOB


def test_a_quick_first_stage_goes_ahead_although_the_later_ones_are_slow(clock):
    def long(view, n):
        for stage, seconds in enumerate([0.01, 0.08, 0.08], 1):
            clock.now += seconds
            yield Progress(f"stage {stage}", stage / 3)

    lab = lab_of(long, n=integer("N", 0, 9, 0))
    lab.finish()
    start, (answer, _) = clock.now, wish(lab, "0:1", "0:2")
    assert [shot["caption"] for shot in answer["shots"].values()] == ["stage 1"] * 2
    assert clock.now - start == pytest.approx(0.02)


def test_layers_that_the_browser_holds_are_not_sent_again():
    lab = lab_of(lambda view, n: view.hline(n / 9) or "", n=integer("N", 0, 9, 0))
    answer, _ = wish(lab, "0:1", held=lab.screen.shown["layers"][:2])
    assert answer["layers"] == answer["shots"]["0:1"]["layers"][2:]


def test_nothing_goes_ahead_of_a_lab_that_is_out_of_date():
    lab = lab_of(lambda view, n: "", n=integer("N", 0, 9, 0))
    lab.outdate()
    assert wish(lab, "0:1") == ({}, [])


def test_a_bare_yield_lets_a_slow_stage_go_ahead_in_short_batches(clock):
    def patient(view, n):
        for _ in range(10):
            clock.now += 0.02
            yield
        yield Progress(f"n = {n}", 1)

    lab = lab_of(patient, n=integer("N", 0, 9, 0))
    start = clock.now
    assert wish(lab, "0:1")[0]["shots"] == {} and clock.now - start <= 0.05
    assert all_of(lab, ["0:1"])[0]["0:1"]["caption"] == "n = 1"
