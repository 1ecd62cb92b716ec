"""A table as a pandas DataFrame."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gatesim.tables.writers import Block, Masked


def data_frame(names: Sequence[str], blocks: Iterable[Block]) -> Any:
    """Each column keeps its own type, so one class or fraction leaves the rest as numbers."""
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_pandas needs pandas: run `pip install pandas`") from error

    def series(pieces: Sequence[Any]) -> Any:
        if not isinstance(pieces[0], Masked):
            return pandas.Series(np.concatenate(pieces))
        values = pandas.Series(np.concatenate([piece.values for piece in pieces]))
        return values.convert_dtypes().mask(np.concatenate([piece.free != 0 for piece in pieces]))

    columns = [series(pieces) for pieces in zip(*blocks, strict=True)]
    if not columns:
        return pandas.DataFrame(columns=list(names))
    # An output may have the name of an input, so the names cannot be the keys of a dictionary.
    return pandas.concat(columns, axis="columns").set_axis(list(names), axis="columns")
