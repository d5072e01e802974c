import re

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from jarvis_query.library import Library
from jarvis_web.answer_html import pending_answer_html
from jarvis_web.markdown_html import render
from tests.support.providers import KEYS

# Each Markdown source, with the text that a reader sees of it.
HOSTILE = [
    ("<script>a()</script> <img src=x onerror=a()>", "<script>a()</script> <img src=x onerror=a()>"),
    ("![leak](http://x.invalid/a.png) ![leak][r]\n\n[r]: http://x.invalid/b.png", "[image: leak] [image: leak]"),
    (
        "[click](javascript:a()) [here](data:text/html,x) [api](/api/status)",
        "[click](javascript:a()) [here](data:text/html,x) api",
    ),
    (r"$\text{<img src=x onerror=a()><a href='http://x.invalid'>x</a>}$", "x"),
    (r"$$\href{javascript:a()}{x} \style{color:red}{y}$$", "xy"),
    (r'$\text{<button class="cite verified" data-cite="P1">1</button>}$', "1"),
    ('```"><script>a()</script>\ncode\n```', "code"),
]


def routes(web):
    paths = web.app.openapi()["paths"]
    return [(method, re.sub(r"\{\w+\}", "x", path.removeprefix("/api/"))) for path in paths for method in paths[path]]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer other"}, 401),
        ({"Host": "127.0.0.1.example.invalid:8080"}, 400),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Content-Length": str(2**40)}, 413),
    ],
)
def test_every_route_refuses_a_stranger(web, headers, status):
    assert len(routes(web)) > 40
    assert {web.request(method, path, headers=headers).status_code for method, path in routes(web)} == {status}


def test_the_page_may_load_only_from_its_own_server(web):
    page = web.get("http://127.0.0.1:8080/", headers={"Authorization": ""})
    assert page.status_code == 200
    assert "<title>Jarvis</title>" in page.text
    assert "default-src 'none'; script-src 'self'" in page.headers["content-security-policy"]
    assert web.get("http://127.0.0.1:8080/%2e%2e/app.py").status_code == 404


def test_the_reply_to_a_crash_has_the_content_policy_and_no_traceback(web, monkeypatch):
    monkeypatch.setattr(Library, "exists", lambda library: 1 / 0)
    client = TestClient(web.app, str(web.base_url), headers=web.headers, raise_server_exceptions=False)
    reply = client.get("search", params={"q": "rye"})
    assert reply.status_code == 500
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    assert "Traceback" not in reply.text


@pytest.mark.parametrize("to_html", [render, pending_answer_html])
@pytest.mark.parametrize(("text", "shown"), HOSTILE)
def test_markdown_runs_nothing_and_loads_nothing(to_html, text, shown):
    page = BeautifulSoup(to_html(text), "html.parser")
    assert page.text.strip() == shown
    assert page.select("script, img, button, [href], [src], [style], [onerror]") == []


def test_no_route_serves_a_key_or_a_file_outside_the_library(bakery, web, providers, tmp_path):
    bakery.set("response_style", KEYS["anthropic"])
    outside = bakery.pdf("../outside.pdf", ["The zqoutside text."])
    said = "".join(web.get(path).text for method, path in routes(web) if method == "get")
    paper = web.get("documents", params={"kind": "paper"}).json()["documents"][0]
    viewed = web.post(f"documents/{paper['doc_id']}/view", json={"source": str(outside)}).json()["text"]
    assert "calibrated" in viewed
    assert "canary" not in said + viewed
    assert "zqoutside" not in said + viewed
    assert "(hidden)" in said
    assert web.post("documents", json={"target": str(outside)}).status_code == 400
    assert web.post("documents", json={"target": outside.as_uri()}).status_code == 400
    assert web.put("prompts/config.toml", json={"text": "x"}).status_code == 400
