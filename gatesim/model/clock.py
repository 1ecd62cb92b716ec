"""Time limits for searches, and their share of the progress bar."""

import time

from gatesim.model.progress import Progress, unreported

_STEPS = 1000


class OutOfTime(Exception):
    """A search has used up its time, or is too large for its solver."""


class Clock:
    """Starts when it is made. A search cannot know how far it is, so time stands in for that."""

    def __init__(self, seconds: float, progress: Progress = unreported) -> None:
        self._seconds, self._progress, self._start = seconds, progress, time.monotonic()

    def left(self) -> float:
        return max(0, self._start + self._seconds - time.monotonic())

    def tick(self) -> None:
        """Report progress, or raise OutOfTime."""
        if not self.left():
            raise OutOfTime
        self._progress(int(_STEPS * (time.monotonic() - self._start) / self._seconds), _STEPS)


def share(progress: Progress, start: float, end: float) -> Progress:
    """For a stage that runs from one fraction of the whole job to another."""
    return lambda done, total: progress(
        int(_STEPS * (start + (end - start) * done / total)), _STEPS
    )
