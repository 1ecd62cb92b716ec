"""Putting nodes after those that they read."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def dependency_order(
    needs: Mapping[Key, Iterable[Key]], on_loop: Callable[[list[Key]], None]
) -> list[Key]:
    """The keys, each after the keys that it needs and otherwise in their given order.

    Needs that are not keys are ignored. `on_loop` gets the nodes of each loop found, every one
    needing the next.
    """
    order: list[Key] = []
    waiting = set(needs)
    reported: set[Key] = set()
    for root, needed in needs.items():
        if root not in waiting:
            continue
        if waiting.isdisjoint(needed):
            waiting.remove(root)
            order.append(root)
            continue
        path = {root: iter(needed)}
        stack = [root]
        while stack:
            for other in path[stack[-1]]:
                if other in path:
                    if other not in reported:  # Listing every loop would take quadratic time.
                        reported.add(other)
                        on_loop(stack[stack.index(other) :])
                elif other in waiting:
                    path[other] = iter(needs[other])
                    stack.append(other)
                    break
            else:
                path.popitem()
                waiting.remove(stack[-1])
                order.append(stack.pop())
    return order
