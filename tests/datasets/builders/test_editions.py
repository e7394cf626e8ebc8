import hashlib
import tarfile

import pytest

from mixalot.datasets.builders.editions import Edition


def test_a_changed_file_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"changed")
    with pytest.raises(ValueError, match=r"a\.txt has SHA-256 .* not the edition"):
        Edition("a.txt", hashlib.sha256(b"pinned").hexdigest()).read(tmp_path)


def test_members_are_chosen_by_pattern(tmp_path):
    (tmp_path / "books").mkdir()
    for name in ("one.xml", "notes.txt"):
        (tmp_path / "books" / name).write_text(name)
    with tarfile.open(tmp_path / "a.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "books", "books")
    edition = Edition("a.tar.xz", hashlib.sha256((tmp_path / "a.tar.xz").read_bytes()).hexdigest())
    assert dict(edition.members(tmp_path, "*.xml")) == {"books/one.xml": b"one.xml"}
    assert len(list(edition.members(tmp_path))) == 2
