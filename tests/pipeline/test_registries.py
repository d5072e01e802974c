import importlib
import pkgutil

import pytest

from jarvis_core.model.formats import FORMATS, format_of, format_of_media_type
from jarvis_core.model.requests import Request, Requests
from jarvis_pipeline.convert import formats


def test_the_formats_and_their_readers_match():
    names = [module.name for module in pkgutil.iter_modules(formats.__path__)]
    readers = {name for name in names if hasattr(importlib.import_module(f"{formats.__name__}.{name}"), "read")}
    assert readers == {file_format.reader for file_format in FORMATS}


def test_no_suffix_belongs_to_two_formats():
    suffixes = [suffix for file_format in FORMATS for suffix in file_format.suffixes]
    assert len(suffixes) == len(set(suffixes))


@pytest.mark.parametrize(
    ("content_type", "suffix"),
    [
        ("application/pdf", ".pdf"),
        ("text/html; charset=utf-8", ".html"),
        ("application/xhtml+xml", ".html"),
        ("text/markdown", ".txt"),
        ("application/epub+zip", ".epub"),
        ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", ".docx"),
    ],
)
def test_a_download_is_known_by_its_content_type(content_type, suffix):
    assert format_of_media_type(content_type) is format_of(suffix)


def test_a_request_of_an_unknown_kind_fails_alone(shelf):
    requests = Requests(shelf.home)
    unknown = requests.submit(Request(action="translate", target="anything", origin="person"))
    shelf.sync()
    outcome = requests.outcome(unknown)
    assert outcome.state == "failed"
    assert "`translate` is not a request" in outcome.message
