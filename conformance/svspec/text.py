"""Keep text that comes from a user or a candidate as text, wherever it is shown."""

import re


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey and XML cannot hold."""
    return "".join(
        character if character.isprintable() or character == "\n" else ascii(character)[1:-1]
        for character in text
    )


def one_line(text: str) -> str:
    """Return ``text`` printable and on one line, so that it cannot pose as a line of a report."""
    # A run of plain spaces stays: it may be part of a path in a command to be copied.
    return printable(re.sub(r"\s+", lambda gap: " " if gap[0].strip(" ") else gap[0], text.strip()))


def markdown_text(text: str) -> str:
    """Escape ``text`` for a Markdown paragraph or table cell."""
    return re.sub(r"[\\`*\[\]<>|&#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))


def spreadsheet_text(text: str) -> str:
    """Keep a spreadsheet from running a CSV cell as a formula."""
    line = one_line(text)
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
