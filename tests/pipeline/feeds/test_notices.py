import pytest

from jarvis_pipeline.score.notices import is_notice, is_retracted
from jarvis_pipeline.store.records import FeedPaper, Metadata, Update


def article(title, **more):
    metadata = Metadata(title=title, **more)
    return FeedPaper(id="10.5555/a", server="RSS", day="2026-01-01", metadata=metadata, is_published=True)


@pytest.mark.parametrize(
    "title",
    ["Corrigendum to “Otters”", "Author Correction: Otters", "Correction to: Otters", "Editorial Board", "Contents"],
)
def test_a_notice_is_known_by_its_title(title):
    assert is_notice(article(title))


@pytest.mark.parametrize(
    "title", ["Correction to scaling in thin films", "Contents of otter spraints", "Retraction of the tongue in frogs"]
)
def test_a_paper_that_begins_like_one_is_no_notice(title):
    assert not is_notice(article(title))
    assert not is_retracted(article(title))


def test_a_retraction_is_known_by_title_or_record():
    assert is_retracted(article("RETRACTED: Otters"))
    assert is_retracted(article("Otters", updates=[Update(type="withdrawal")]))
