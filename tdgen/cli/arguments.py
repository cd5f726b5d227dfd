"""The words of a command line: response files, and usage errors."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.paths import real_path
from tdgen.base.providers import DISK
from tdgen.base.wording import one_line


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """The message quotes arguments, which may be names from a `.td` file or from the disk."""
        super().error(one_line(message))


def with_response_files(arguments: Sequence[str]) -> list[str]:
    """Replaces each `@FILE` by the words in that file. As in LLVM, it stays if there is no such file."""
    read: set[Path] = set()
    done: list[str] = []
    waiting = [*reversed(arguments)]
    while waiting:
        word = waiting.pop()
        if not (word.startswith("@") and os.path.isfile(word[1:])) or os.path.lexists(word):
            done.append(word)
        elif (path := real_path(Path(word[1:]))) in read:
            raise TdgenError([error(f"the arguments in '{word[1:]}' are asked for twice", None)])
        else:
            read.add(path)
            waiting += reversed(_words(Path(word[1:])))
    return done


def _words(path: Path) -> list[str]:
    text = DISK.read(path, Limits(), is_td=False).text
    try:
        # On Windows a backslash separates folders, and escapes nothing.
        return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as failure:
        raise TdgenError([error(f"cannot read the arguments in '{path}': {str(failure).lower()}", None)]) from None
