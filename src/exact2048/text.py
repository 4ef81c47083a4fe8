"""Small helpers for sentences that people read."""


def printable(text: str) -> str:
    r"""Text in which nothing can steer a terminal: control and direction characters are spelled out.

    >>> print(printable("Zoë\x1b[2J"))
    Zoë\x1b[2J
    """
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(text: str, most: int = 40) -> str:
    """A user's text, shortened and made printable, for use inside a message."""
    return f"'{printable(text[:most])}{'...' if len(text) > most else ''}'"


def ten_to(exponent: int) -> str:
    """A power of ten in plain text.

    >>> ten_to(12), ten_to(-4)
    ('10¹²', '10⁻⁴')
    """
    return "10" + str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "move"), counted(1200, "move")
    ('1 move', '1,200 moves')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
