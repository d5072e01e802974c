import os
import shutil

import pytest

from jarvis_pipeline.store import compaction, plan
from jarvis_pipeline.store.tables import registry
from jarvis_pipeline.store.tables.chunks import CHUNKS
from jarvis_pipeline.store.tables.conversions import Conversion
from jarvis_pipeline.store.tables.table import Table

FIGURES = Table(name="figures", record=Conversion, version=2, live_keys="SELECT unnest([1, 2, 3])::BIGINT")


def compact_after_a_long_wait(shelf):
    for path in shelf.home.derived.rglob("*"):
        os.utime(path, (0, 0))
    shelf.quick()


def add_batch(records, key):
    with records.adding() as done:
        done.append(Conversion(key, "A figure."))


@pytest.fixture
def figures(bakery, monkeypatch):
    """The batches of a table that has been added to the registry."""
    for module in (compaction, plan):
        monkeypatch.setattr(module, "stored_tables", lambda encoder: [*registry.stored_tables(encoder), FIGURES])
    return bakery.stage().batches(FIGURES)


@pytest.mark.parametrize("name", ["captions", "chunks-of-tables"])
def test_the_folder_of_an_unknown_table_is_left_alone(bakery, name):
    records = bakery.stage().batches(Table(name=name, record=Conversion, version=1, live_keys=""))
    add_batch(records, 1)
    compact_after_a_long_wait(bakery)
    assert records.keys() == {1}


def test_a_new_table_keeps_its_live_rows_and_has_its_files_merged(bakery, figures, monkeypatch):
    monkeypatch.setattr(compaction, "MAX_FILES", 10)
    for key in (1, 2, 3, 4):
        add_batch(figures, key)
    compact_after_a_long_wait(bakery)
    assert figures.keys() == {1, 2, 3}
    assert len(figures.files()) == 1


def test_doctor_finds_damage_in_a_new_table(bakery, figures):
    add_batch(figures, 1)
    (batch,) = figures.files()
    batch.write_bytes(bytes(batch.stat().st_size))
    assert f"{batch} has changed" in bakery.pipeline("doctor").out


@pytest.mark.parametrize("name", ["chunks-0", "figures-1", "embeddings-former-model-0a1b2c"])
def test_the_folder_of_a_former_version_or_model_is_deleted(bakery, figures, name):
    former = shutil.copytree(bakery.stage().batches(CHUNKS).folder, figures.folder.with_name(name))
    compact_after_a_long_wait(bakery)
    assert not former.exists()
    assert not +bakery.sync()
