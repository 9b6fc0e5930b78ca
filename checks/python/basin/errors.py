"""What a command raises for bad input."""


class UsageError(ValueError):
    """A request makes no sense, or names a file that cannot be used."""


class InputError(ValueError):
    """A fault in a claim or data file. Lines and columns count from 1; 0 means unknown."""

    def __init__(self, report: str, message: str, file: str, line: int, column: int) -> None:
        super().__init__(report, message, file, line, column)
        self.message = message
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return str(self.args[0])
