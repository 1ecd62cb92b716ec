"""Noticing that a circuit's file, or any file that it uses, has been saved."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from gatesim.formats.files import recording_reads

_POLL_SECONDS = 0.01

_Stamp = tuple[int, ...] | None


class FileWatcher:
    """It looks at paths, not at open files, so it also follows a save that is made by renaming."""

    def __init__(self, path: str) -> None:
        self._stamps: dict[str, _Stamp] = {os.path.abspath(path): None}

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Watch the files that the block reads. If it fails early, the earlier ones stay."""
        self._stamps = self._now()
        with recording_reads() as paths:
            try:
                yield
            finally:
                self._stamps = {path: _stamp(path) for path in paths} | self._stamps
        self._stamps = {path: self._stamps[path] for path in paths}

    def wait_for_change(self) -> None:
        """Return once a file has changed and then been still, so that a save is seen whole."""
        last = self._stamps
        while True:
            time.sleep(_POLL_SECONDS)
            before, last = last, self._now()
            if before == last != self._stamps:
                return

    def _now(self) -> dict[str, _Stamp]:
        return {path: _stamp(path) for path in self._stamps}


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
