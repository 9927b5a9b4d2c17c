"""The letters and numbers by which a table marks the choices of a multiple-choice question."""


def choice_marks(position: int) -> tuple[str, str]:
    """Return the letter and the number that name the choice at this position: `a` and `1` for the first."""
    return chr(ord("a") + position), str(position + 1)
