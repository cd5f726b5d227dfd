"""How messages count things, list choices and suggest a name. The generator uses these too, through `base`."""

from __future__ import annotations

from collections.abc import Iterable

_LONGEST_MISSPELLING = 200


def counted(count: int, noun: str) -> str:
    """Such as "1 bit" or "2,048 classes"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def one_of(choices: Iterable[object]) -> str:
    """Such as "1, 2 or 4"."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def suggest(name: str, candidates: Iterable[str], most: int = 1) -> str | None:
    """A help line that offers the candidates nearest to a misspelt name, if any is near."""
    import difflib

    if len(name) > _LONGEST_MISSPELLING:
        return None
    by_lower_case = {candidate.lower(): candidate for candidate in candidates if candidate != name}
    nearest = difflib.get_close_matches(name.lower(), by_lower_case, n=most, cutoff=0.66)
    return f"did you mean {one_of(f'{by_lower_case[each]!r}' for each in nearest)}?" if nearest else None


def hint(name: object, candidates: Iterable[str]) -> str:
    """`suggest` as the end of a one-line message."""
    return f"; {help}" if (help := suggest(str(name), candidates)) else ""
