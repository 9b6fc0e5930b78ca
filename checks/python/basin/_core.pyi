from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy.typing as npt

version: str

class Array:
    @staticmethod
    def binary(array: npt.NDArray[Any], /) -> Array: ...
    @staticmethod
    def exact(numbers: Sequence[str], shape: Sequence[int], /) -> Array: ...

def run(
    command: str,
    words: Mapping[str, Sequence[str | bytes]],
    text: str | None,
    arrays: Mapping[str, Array],
    progress: Callable[[str], object] | None,
    /,
) -> tuple[str, str, int]: ...
def parameters() -> dict[str, list[str]]: ...
