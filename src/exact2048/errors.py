"""The one error that users are meant to see."""


class InputError(ValueError):
    """Input that cannot be used. A readable but illegal game is a verdict, not an error.

    >>> print(InputError("row 2", "'6' is not a tile", "Use 2, 4, 8, ..."))
    row 2: '6' is not a tile. Use 2, 4, 8, ...
    """

    def __init__(self, place: str, cause: str, remedy: str) -> None:
        super().__init__(place, cause, remedy)  # so that it survives pickling from a worker
        self.place, self.cause, self.remedy = place, cause, remedy

    def __str__(self) -> str:
        stop = "" if self.remedy.endswith(".") else "."
        start = f"{self.place}: {self.cause}" if self.place else self.cause[:1].upper() + self.cause[1:]
        return f"{start}. {self.remedy}{stop}"
