"""What the playground's controls describe: the data, the network, and the schedule."""

import functools
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import jax
import numpy as np

from .. import activations, networks, optimizers, training
from .._schedules import in_force
from .._support.arrays import Array, to_numpy
from .._support.choices import chooser
from ..datasets import Data, shapes, split
from ..networks._network import flexible

POINTS, MAX_WIDTH, MAX_DEPTH, MAX_BATCH, MAX_DRAWN = 500, 8, 6, 32, 100
# These can change in mid-run. They have the names that `training.train` gives them.
LIVE = ("learning_rate", "batch_size", "l1", "l2", "dropout", "input_noise")
INPUT_OF_SWITCH = dict(
    zip(
        ["x1", "x2", "x1_squared", "x2_squared", "product", "sin_x1", "sin_x2"],
        shapes.INPUTS,
        strict=True,
    )
)
RECORDS = 40  # Epochs recorded in one call of the training loop.
_optimizer = chooser(optimizers.BY_NAME, dear=True)
_activation = chooser(activations.BY_NAME, dear=True)  # Every epoch scores all the points.


def steps_per_epoch(train: Data, live: Mapping[str, Any]) -> int:
    return math.ceil(len(train) / live["batch_size"])


class Design(NamedTuple):
    """Everything that is fixed for the length of a run."""

    shape: str
    noise: float
    share: int  # Per cent of the points that are for training.
    seed: int
    drawn: tuple[tuple[float, ...], ...]
    inputs: tuple[str, ...]
    widths: tuple[int, ...]
    activation: str
    optimizer: str

    def points(self) -> list[Data]:
        """Training, validation and test points. Drawn ones are for training."""
        size = POINTS * self.share // 100
        data = shapes.shape(self.shape, POINTS, self.noise, self.seed)
        train, *others = split(data, size, (POINTS - size) // 2, seed=self.seed)
        train = shapes.with_points(train, self.drawn)
        return [train, *(replace(part, classes=train.classes) for part in others)]

    def examples(self, points: list[Data] | None = None) -> list[Data]:
        """The points as the network sees them."""
        return [replace(p, X=shapes.engineer(p.X, self.inputs)) for p in points or self.points()]

    def network(self) -> networks.Network:
        """The largest network, with the rest switched off: so a new shape compiles nothing."""
        sizes = [MAX_WIDTH] * (1 + MAX_DEPTH) + [3]
        largest = networks.init(sizes, self.seed, _activation(self.activation))
        widths = self.widths + (0,) * (MAX_DEPTH - len(self.widths))
        return networks.stack(networks.narrow(largest, widths))

    def train(
        self, start: networks.Network | training.Run, examples: list[Data], epochs: int, **live: Any
    ) -> training.Run:
        """Train for `epochs` more. Up to RECORDS epochs, each one is recorded."""
        marks = np.minimum(np.arange(RECORDS + 1) * math.ceil(epochs / RECORDS), epochs)
        if live.get("input_noise") is not None:  # An input that is switched off stays at 0.
            live["input_noise"] = live["input_noise"] * examples[0].X.any(axis=0)
        return training.train(
            start,
            *examples,
            steps=marks * steps_per_epoch(examples[0], live),
            optimizer=_optimizer(self.optimizer),
            max_batch=MAX_BATCH,
            max_examples=(POINTS, POINTS // 2, POINTS // 2),
            max_total=POINTS + max(MAX_DRAWN, len(self.drawn)),
            spare_outputs=True,
            seed=self.seed,
            **live,
        )


class Stage(NamedTuple):
    """The LIVE settings that hold from epoch `first` until the next stage."""

    first: int
    live: dict[str, Any]


def read(settings: Mapping[str, Any]) -> tuple[Design, list[Stage]]:
    """Make sense of the controls' values."""
    design = Design(
        **{name: settings[name] for name in ("shape", "noise", "share", "seed")},
        drawn=tuple(map(tuple, np.asarray(settings["drawn"]).tolist())),
        inputs=tuple(name for switch, name in INPUT_OF_SWITCH.items() if settings[switch]),
        widths=tuple(settings[f"width{n + 1}"] for n in range(settings["depth"])),
        activation=settings["activation"],
        optimizer=settings["optimizer"],
    )
    changes, final = settings["changes"], {name: settings[name] for name in LIVE}
    starts = sorted({0, *(epoch for epoch, _, _ in changes)})
    return design, [Stage(first, in_force(final, changes, first)) for first in starts]


@jax.jit
def _inside(network: networks.Network, X: Array) -> tuple[list[Array], dict[int, Array]]:
    *hidden, z = networks.layer_outputs(network, X)
    return hidden, {0: z[:, 0], 2: activations.sigmoid(z[:, 0]), 3: activations.softmax(z)}


@functools.lru_cache(maxsize=8)
def _training_points(design: Design) -> Data:
    return design.points()[0]


def look_inside(
    design: Design, network: networks.Network, X: Array
) -> tuple[list[Array], list[Array], Array]:
    """For the units in use: each layer's values at X, and the weights that leave each layer.
    Then the prediction: numbers, or class probabilities."""
    inputs = shapes.engineer(X, design.inputs)
    hidden, predictions = to_numpy(_inside(flexible(network), inputs))
    used = [np.flatnonzero(np.isin(list(shapes.INPUTS), design.inputs))]
    used += [np.arange(width) for width in design.widths]
    train = _training_points(design)
    ends = [*design.widths, train.outputs]
    weights = [*network.layers[0].weights[: len(design.widths)], network.layers[1].weights]
    return (
        [a[:, units] for a, units in zip([inputs, *hidden], used, strict=False)],
        [w[units, :end] for w, units, end in zip(weights, used, ends, strict=True)],
        predictions[len(train.classes)],
    )
