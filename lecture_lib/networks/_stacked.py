"""A stack of equal layers whose depth is a traced number.

Written out layer by layer, the playground's largest network takes seconds to compile, and a
shallow one pays for the layers it skips. `jax.grad` cannot run a loop of unknown length
backwards, so the backward loop is spelled out here.
"""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

from .._support.arrays import Array

TINY = 64  # Weights in a layer.


# Plain indexing would check for negative and out-of-range numbers, a quarter of a step's work.
def _get(stack: Any, number: Array) -> Any:
    take = functools.partial(jax.lax.dynamic_index_in_dim, keepdims=False)
    return jax.tree.map(lambda leaf: take(leaf, number.astype(jnp.uint32)), stack)


def _put(stack: Any, number: Array, values: Any) -> Any:
    put = functools.partial(jax.lax.dynamic_update_index_in_dim, axis=0)
    return jax.tree.map(lambda leaf, new: put(leaf, new, number.astype(jnp.uint32)), stack, values)


def tiny_product(a: Array, b: Array) -> Array:
    """`a @ b`, written so that XLA does not hand a small one to its matrix library. That call would
    take longer than the product, and keep XLA from compiling the training loop as one function."""
    if b.size > TINY:
        return a @ b
    apart = jax.lax.optimization_barrier  # Fused with its neighbours, it takes twice as long.
    a, b = apart((a, b))
    return apart(jnp.sum(a[..., None] * b, axis=-2))


def repeat(
    layer: Callable[..., Array], depth: Array, stack: Any, X: Array
) -> tuple[Array, list[Array]]:
    """Apply `layer(number, its slice of stack, a)` `depth` times.

    Returns the last output and, with no gradient, every layer's output.
    """
    room = len(jax.tree.leaves(stack)[0])

    def forward(stack: Any, X: Array) -> tuple[tuple[Array, Array], Any]:
        def up(number: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
            a = layer(number, _get(stack, number), state[0])
            return a, _put(state[1], number + 1, a)

        # The last output is carried apart, so that XLA can drop the others if nothing reads them.
        last, each = jax.lax.fori_loop(0, depth, up, (X, jnp.broadcast_to(X, (room + 1, *X.shape))))
        return (last, each), (stack, each)

    def backward(saved: Any, slopes: tuple[Array, Array]) -> tuple[Any, Array]:
        def down(done: Array, state: tuple[Any, Array]) -> tuple[Any, Array]:
            (gradients, slope), number = state, depth - 1 - done
            _, pull_back = jax.vjp(functools.partial(layer, number), *_get(saved, number))
            gradient, slope = pull_back(slope)
            return _put(gradients, number, gradient), slope

        blank = jax.tree.map(jnp.zeros_like, saved[0])
        return jax.lax.fori_loop(0, depth, down, (blank, slopes[0]))

    apply = jax.custom_vjp(lambda stack, X: forward(stack, X)[0])
    apply.defvjp(forward, backward)
    last, each = apply(stack, X)
    return last, list(each[1:])
