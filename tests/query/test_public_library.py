"""Every method of `Library`, found by introspection, is tried on the public view with calls that find a canary."""

import inspect
import os
from itertools import product
from unittest import mock

import pytest

from jarvis_core.errors import JarvisError
from jarvis_core.llm.errors import WithheldError
from jarvis_core.model.alerts import CORRECTED, Alert, Alerts, AlertTable
from jarvis_core.privacy.gate import Gate
from jarvis_core.privacy.sources import Source
from jarvis_core.settings.loading import load_settings
from jarvis_core.snapshot.filters import Filters
from jarvis_core.snapshot.listing import FACETS, Listing
from jarvis_query import Library
from jarvis_query.public_library import PublicLibrary
from tests.support.canaries import CANARIES, planted
from tests.support.shelf import Shelf

METHODS = [name for name, _ in inspect.getmembers(Library, inspect.isfunction) if not name.startswith("_")]
# What these return is no text, even for the whole library. A test below covers each that the view answers.
WITHOUT_TEXT = {"pinned", "exists", "manifest", "allows", "complete", "paper_ids", "duplicates"}
WITHOUT_TEXT |= {"backlink_ids", "search_rows", "text_rows", "all_rows", "why_unread", "count_unread_lists"}
WITHOUT_TEXT |= {"check_status"}


@pytest.fixture(scope="module")
def library(tmp_path_factory, session):
    shelf = planted(Shelf(tmp_path_factory.mktemp("vault"), session))
    opened = Library.open(shelf.home.root).pinned()
    alert = Alert(kind=CORRECTED, doc_id=opened.find("Confidential").doc_id, title="", at="", message="Of zqpdf.")
    Alerts(shelf.home).save_table(AlertTable(alerts=[alert]))
    return opened


@pytest.fixture
def public(library):
    return PublicLibrary(library, Gate(library.home, load_settings(library.home)), listener=mock.Mock())


@pytest.fixture(scope="module")
def arguments(library):
    """The values to try for a required parameter of each name. A method with a new name needs an entry."""
    documents = library.documents(Filters())
    keys = [document.citation_key for document in documents if document.citation_key]
    return {
        "query": ["otters", "SELECT title FROM documents", "zqdeclaerd"],
        "name": ["diary", "Otter", "e"],
        "document": documents,
        "doc_ids": [[document.doc_id for document in documents]],
        "filters": [Filters(), Filters(visibility="private"), Filters(document="Otter")],
        "rows": [library.search_rows("otters", Filters(), 20)],
        "keys": [keys],
        "text": [" ".join(f"Otters are wild [@{key}]." for key in keys)],
        "sources": [[Source.of(document) for document in documents]],
        "sentence": ["Wild otters are under review."],
        "typed": ["otter", ""],
        "wanted": [Listing(filters=Filters())],
        "facet_name": FACETS,
        "link": [os.path.basename(document.source) for document in documents],
        "part": [slice(0, 20)],
        "asset": ["references", "figures"],
        "limit": [20],
        "latex": [False],
    }


def canaries_from(library, method, arguments):
    """The canaries in the method's results and errors, over every combination of the values for it."""
    function = getattr(library, method)
    required = [
        name
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD
    ]
    results = []
    for values in product(*(arguments[name] for name in required)):
        try:
            results.append(function(**dict(zip(required, values, strict=True))))
        except JarvisError as error:
            results.append(error)
    return [canary for canary in CANARIES if canary in repr(results).lower()]


@pytest.mark.parametrize("method", METHODS)
def test_no_method_of_the_public_view_gives_a_canary(public, method, arguments):
    assert canaries_from(public, method, arguments) == []


@pytest.mark.parametrize("method", sorted(set(METHODS) - WITHOUT_TEXT))
def test_the_same_calls_find_a_canary_in_the_whole_library(library, method, arguments):
    assert canaries_from(library, method, arguments) != []


def test_the_public_view_gives_no_id_or_row_of_a_private_document(library, public):
    diary = library.find("diary")
    assert library.text_rows(diary) != []
    assert public.text_rows(diary) == []
    assert public.all_rows(diary) == []
    assert library.backlink_ids(library.find("Otter walk")) == [diary.doc_id]
    assert public.backlink_ids(library.find("Otter walk")) == []
    assert not public.allows([Source.of(diary)])
    excerpts = library.excerpts(public.search_rows("otters", Filters(), 20))
    assert {excerpt.document.visibility for excerpt in excerpts} == {"public"}


def test_the_public_view_searches_what_is_public(library, public):
    assert {hit.title for hit in public.search("otters")} == {"Otter walk", "Otters in Rivers"}
    assert library.search("otters", kind="conversation") != []
    assert public.search("otters", kind="conversation") == []


def test_a_method_with_no_gated_version_refuses(public):
    with pytest.raises(WithheldError):
        public.pinned().manifest()
    with pytest.raises(WithheldError):
        public.count_unread_lists()


def test_a_pinned_library_keeps_its_snapshot_through_a_sync(shelf):
    shelf.note("a.md", "First.")
    shelf.quick()
    library = Library.open(shelf.home.root)
    pinned = library.pinned()
    assert len(pinned.documents(Filters())) == 1
    shelf.note("b.md", "Second.")
    shelf.quick()
    assert len(pinned.documents(Filters())) == 1
    assert len(library.documents(Filters())) == 2
