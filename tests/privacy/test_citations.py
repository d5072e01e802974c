"""What a private paper cites is private, and so is the fact that the library holds it."""

import json

import pytest

from jarvis_core.llm.transcript import ToolCall
from jarvis_core.model.requests import Request, Requests
from jarvis_query import Library
from jarvis_query.mcp.server import answer_call
from tests.support.citing_papers import COUNTS, DIET, HOLTS, LACKING, RARE, paper


def replies(shelf, *, local=False):
    calls = [("missing", {})]
    calls += [(name, {"document": title}) for name in ("references", "cited_by") for title in (DIET, HOLTS, COUNTS)]
    library = Library(shelf.home)
    return {
        json.dumps(call): answer_call(library, ToolCall("", *call), local=local).text.replace(str(shelf.folder), "")
        for call in calls
    }


@pytest.mark.parametrize("how", ["in a private folder", "by a request that is still waiting"])
def test_a_cloud_client_is_answered_as_if_the_private_paper_were_not_there(shelf, how):
    paper(shelf, "diet.pdf", DIET)
    paper(shelf, "counts.pdf", COUNTS, [LACKING, HOLTS, DIET])
    shelf.sync()
    without = replies(shelf)
    assert HOLTS in without['["missing", {}]']

    name = "private/holts.pdf" if how == "in a private folder" else "holts.pdf"
    paper(shelf, name, HOLTS, [DIET, LACKING, RARE], word="zqcanary")
    shelf.sync()
    if how != "in a private folder":
        doc_id = Library(shelf.home).find(HOLTS).doc_id
        request = Request(action="set-meta", target=doc_id, origin="person", fields={"private": ["true"]})
        Requests(shelf.home).submit(request)

    assert replies(shelf) == without
    seen_locally = "\n".join(replies(shelf, local=True).values())
    assert "zqcanary" in seen_locally
    assert RARE in seen_locally
