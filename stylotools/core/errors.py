"""The errors a user can act on. Each has a cause and, where there is one, a remedy."""


class StyloError(Exception):
    """The run cannot go on."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}; {self.remedy}" if self.remedy else self.cause


class MisuseError(StyloError):
    """The operands or settings make no sense together."""


class RecordError(StyloError):
    """One record or file is bad; a filter can carry on with the next."""
