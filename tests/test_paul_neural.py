"""The neural study from files to tables, with a stand-in for the encoder so as to need no torch."""

import numpy as np
import pandas as pd
import paul_neural as study
import pytest
from studies import Report

import mixalot as mx

WORDS = mx.datasets.population("greek-prose").words[:40]


def written(rng, rates, length):
    return rng.choice(WORDS, length, p=rates)


def root_rates(texts, encoder):
    return np.sqrt(mx.count(texts, WORDS).to_numpy() / study.PASSAGE) - 0.1


def test_a_control_keeps_its_middle_passages_and_a_letter_all():
    text = " ".join(word for word in WORDS[:20] for _ in range(study.PASSAGE)) + " καί"
    found = study.passages(pd.Series({("Paul", "A"): text, ("other", "B"): text}), whole=["Paul"])
    assert found["Paul", "A"].index.tolist() == [*range(1, 21)]
    assert found.loc["other", "B"].str.split().tolist() == [[w] * 100 for w in WORDS[4:16]]


def test_a_planted_stranger_stands_out_and_known_authors_are_told_apart(tmp_path):
    rng = np.random.default_rng(0)
    paul, stranger, *authors = rng.dirichlet(np.full(len(WORDS), 3), size=9)
    books = mx.datasets.bible_books().query("testament == 'New Testament'").index
    for number, book in enumerate(books, 61):
        words = written(rng, stranger if book == "Hebrews" else paul, 300)
        lines = "".join(f"010101 N- ---- {w}, {w} {w} {w}\n" for w in words)
        (tmp_path / f"{number}-morphgnt.txt").write_text(lines, "utf-8")
    (known := tmp_path / "known").mkdir()
    for name, rates in zip("ABCDEFG", authors, strict=True):
        for work in "uvwxyz" if name in "AB" else "yz":
            (known / f"{name}_{work}.txt").write_text(" ".join(written(rng, rates, 600)), "utf-8")

    study.main(Report.into(tmp_path), tmp_path, known, "stand-in", root_rates)

    def rows(name):
        lines = (tmp_path / f"{name}.md").read_text("utf-8").splitlines()
        assert "stand-in" in lines[0]
        return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]

    assert max(rows("paul-neural")[:7], key=lambda row: float(row[1]))[0] == "Hebrews"
    assert [row[-1] for row in rows("paul-neural-known")] == ["1.00"] * 3


def test_a_folder_without_the_books_is_named(tmp_path):
    with pytest.raises(SystemExit, match="needs all 27"):
        study.read_testament(tmp_path)
