"""Names of files and members."""

import re
from collections import Counter
from posixpath import splitext

_IGNORED = re.compile(
    r"""(?isx) \..* | ~\$.* | .*~ | \#.*\# | .*\.(tmp|temp|swp|lck|laccdb|ldb|crdownload|part)
    | (eh)?thumbs\.db | desktop\.ini | icon\r | __macosx | __pycache__ | node_modules | @eadir | [\#@]recycle
    | \$recycle\.bin | system\ volume\ information | lost\+found | [~\#]snapshot | dfsrprivate
    """
)


def is_ignored(name: str) -> bool:
    """Whether a file or folder is hidden, or a lock, temporary or system one."""
    return bool(_IGNORED.fullmatch(name))


class UniqueNames:
    """Gives `a.pdf`, then `a (2).pdf`."""

    def __init__(self) -> None:
        self._given: Counter[str] = Counter()

    def take(self, name: str) -> str:
        self._given[name] += 1
        if (count := self._given[name]) == 1:
            return name
        stem, extension = splitext(name)
        return self.take(f"{stem} ({count}){extension}")
