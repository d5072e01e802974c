import os
import shutil

import pytest

from jarvis_pipeline.store import compaction
from jarvis_pipeline.store.batches import Records, Store
from jarvis_pipeline.store.records import Conversion


def tidy_after_a_long_wait(shelf):
    for path in shelf.home.derived.rglob("*"):
        os.utime(path, (0, 0))
    shelf.quick()


def add_batch(records, key):
    with records.adding() as done:
        done.append(Conversion(key, "A figure."))


@pytest.fixture
def store_with_new_stage(bakery, monkeypatch):
    figures = property(lambda store: Records(store.folder / "new-figures-2", Conversion, 8))
    monkeypatch.setattr(Store, "new_figures", figures, raising=False)
    return bakery.stage().store


@pytest.mark.parametrize("name", ["captions-1", "chunks-of-tables-1"])
def test_the_folder_of_an_unknown_stage_is_left_alone(bakery, name):
    records = Records(bakery.stage().store.folder / name, Conversion, 8)
    add_batch(records, 1)
    tidy_after_a_long_wait(bakery)
    assert records.keys() == {1}


def test_a_new_stage_keeps_its_rows_and_has_its_files_merged(bakery, store_with_new_stage, monkeypatch):
    monkeypatch.setattr(compaction, "MAX_FILES", 10)
    for key in (1, 2, 3):
        add_batch(store_with_new_stage.new_figures, key)
    tidy_after_a_long_wait(bakery)
    assert store_with_new_stage.new_figures.keys() == {1, 2, 3}
    assert len(store_with_new_stage.new_figures.files()) == 1


@pytest.mark.parametrize("name", ["chunks-0", "new-figures-1", "embeddings-former-model-0a1b2c"])
def test_the_folder_of_a_former_version_or_model_is_deleted(bakery, store_with_new_stage, name):
    former = shutil.copytree(store_with_new_stage.chunks.folder, store_with_new_stage.folder / name)
    tidy_after_a_long_wait(bakery)
    assert not former.exists()
    assert not +bakery.sync()
