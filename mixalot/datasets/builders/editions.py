"""Files of the public editions, each checked against its SHA-256 before it is read."""

import hashlib
import io
import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import pandas as pd


class Edition(NamedTuple):
    """A file in the folder of public editions, pinned to the bytes that the tables came from."""

    path: str
    sha256: str

    def read(self, corpora: Path) -> bytes:
        """The bytes of the file under the folder `corpora`."""
        file = corpora / self.path
        content = file.read_bytes()
        if (found := hashlib.sha256(content).hexdigest()) != self.sha256:
            raise ValueError(
                f"{file} has SHA-256 {found}, not {self.sha256}. It is not the edition that the "
                "shipped tables were counted from: replace it, or pin the new one in its builder."
            )
        return content

    def table(self, corpora: Path, **options: Any) -> pd.DataFrame:
        """The rows of a file of tab-separated values, read with pandas' `options`."""
        return pd.DataFrame(pd.read_table(io.BytesIO(self.read(corpora)), **options))

    def members(self, corpora: Path, pattern: str = "*") -> Iterator[tuple[str, bytes]]:
        """The name and bytes of each file in a tar archive that matches the glob `pattern`."""
        with tarfile.open(fileobj=io.BytesIO(self.read(corpora))) as archive:
            for member in archive:
                if PurePosixPath(member.name).match(pattern) and (f := archive.extractfile(member)):
                    yield member.name, f.read()
