import re
from fnmatch import fnmatch

import pandas as pd
import pytest

import mixalot as mx
from mixalot.datasets.builders import builder_names, run_builder
from mixalot.datasets.storage import TABLES, load_table

SHIPPED = sorted(TABLES.glob("*.npz"))


@pytest.mark.parametrize("builder", builder_names())
def test_rebuilding_gives_the_shipped_tables(builder, corpora):
    tables = run_builder(builder, corpora)
    assert tables
    for name, counts in tables.items():
        pd.testing.assert_frame_equal(
            load_table(name), counts, check_index_type=False, check_column_type=False
        )


def test_an_unknown_builder_is_named(tmp_path):
    with pytest.raises(ValueError, match="builder='koran' is unknown"):
        run_builder("koran", tmp_path)


def test_all_tables_together_are_under_five_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED) < 5_000_000


@pytest.mark.parametrize("name", [path.stem for path in SHIPPED])
def test_the_notice_gives_the_terms_of_every_table(name, pytestconfig):
    notice = (pytestconfig.rootpath / "NOTICE.md").read_text(encoding="utf-8")
    terms = "".join(line for line in notice.splitlines() if line.startswith("|"))
    assert any(fnmatch(name, pattern) for pattern in re.findall("`(.+?)`", terms))


@pytest.mark.parametrize("name", [path.stem for path in SHIPPED])
def test_leading_levels_select_without_a_warning(name):
    counts = load_table(name)
    assert counts.index.is_unique
    # No loader hands out more than three levels, so no more than two lead.
    for depth in range(1, min(counts.index.nlevels, 3)):
        assert len(counts.loc[counts.index[-1][:depth], :]) > 0


@pytest.mark.parametrize("name", mx.datasets.populations())
def test_the_notice_gives_the_terms_of_every_population(name, pytestconfig):
    notice = (pytestconfig.rootpath / "NOTICE.md").read_text(encoding="utf-8")
    assert f"`{name}`" in notice.partition("## The populations")[2]
