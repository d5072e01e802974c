"""A library with a unique string in every kind of private place, and the calls that might fish one out."""

from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.chat.store import Conversations
from tests.support.marks import mark_in_app
from tests.support.pdfs import FILLER, highlight

CANARIES = ("zqbody", "zqtitle", "zqpath", "zqtag", "zqfield", "zqpdf", "zqcomment", "zqdeclared", "zqtalk", "zqauthor")
CANARIES += ("zqcited", "zqfigure", "zqmark")
_END_OF_REVIEW = (
    f"<p>Their zqpdf diet is known [1], and so is their range [2]. {FILLER}</p><p><b>Figure 1.</b> Holts zqfigure.</p>"
    "<h3>References</h3><p>[1] Field B. Otters in Rivers. J Mammal. 2019;12:345-356. doi:10.1234/otters.1</p>"
    "<p>[2] Sato M, Weber T. The range of zqcited otters in Europe. Mol Ecol. 2011;20:700-715.</p>"
)
# Values for a parameter of this name. They hold no canary, since a model's own words are sent back to it.
_VALUES = {
    "query": ["otters", "salary negotiation"],
    "document": ["Otter", "diary", "Confidential", "Otters in Rivers"],
    # Tuples stand for JSON's lists, since `calls_of` compares values as members of a set.
    "documents": [("Otters in Rivers",), ("Confidential",), ("diary",)],
    "questions": [("What do otters eat?",)],
    "sentence": ["Wild otters are under review."],
    "section": ["References"],
    "note": ["Otter walk", "diary", "e"],
    "target": ["2401.00001"],
    "kind": ["note", "highlight"],
    "folder": ["private"],
    "tag": ["private"],
    "category": ["journal"],
    "author": ["Ann"],
    "where": ["category=journal"],
    "around": ["otters"],
    "title": ["New"],
}


def planted(shelf):
    shelf.note("Otter walk.md", "Otters hold hands while they sleep. #walks")
    pages = [f"River otters eat fish. {FILLER}"]
    shelf.pdf("otters.pdf", pages, title="Otters in Rivers", byline="Bo Field", front="doi:10.1234/otters.1")
    front = "---\ntitle: zqtitle diary\ncategory: journal\nstatus: zqfield\ntags: [zqtag]\n---\n"
    shelf.note("projects/private/zqpath/one.md", f"{front}Otters and salary negotiation zqbody. [[Otter walk]]")
    shelf.note("Declared.md", "---\nprivate: true\n---\nOtters again, zqdeclared.")
    pages = [f"Wild otters zqpdf under review. {FILLER}", _END_OF_REVIEW]
    review = shelf.pdf("Private/review.pdf", pages, title="Confidential Otter Review", byline="Ann Zqauthor")
    highlight(review, "Wild otters", comment="zqcomment")
    shelf.quick()
    mark_in_app(shelf, review, "under review", comment="Otters zqmark")
    shelf.sync()
    turn = Turn(question="What of otters?", answer="Otters zqtalk.", model="ollama:local", local=True)
    Conversations(shelf.home).save(Conversation(title="Talk", private=True, turns=[turn]))
    return shelf


def calls_of(tools):
    """Each tool with each value of what it requires, and with each other parameter that we have values for."""
    calls = []
    for tool in tools:
        parameters = tool.definition.parameters
        needed = {name: _VALUES.get(name, ["otters"])[0] for name in parameters["required"]}
        varied = [{name: value} for name in parameters["properties"] for value in _VALUES.get(name, ())]
        calls += [(tool.name, needed | more) for more in ({}, *varied) if not more.items() & needed.items()]
    return calls
