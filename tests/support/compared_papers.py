"""Three short papers that answer the same questions differently, one of them private, and a note."""

from tests.support.pdfs import FILLER, highlight

WHEAT = "Warmth and Wheat Dough"
RYE = "Slow Rising of Rye Dough"
PRIVATE_TITLE = "A Confidential Study of Spelt Dough"
DOUBLING = "For how many degrees of warmth does yeast activity double?"
CROP = "Where was the flour milled?"
ABSTRACT = (
    "Bakers have long judged the rising of dough by eye. We proofed forty loaves in a controlled cabinet and recorded "
    "their volume every minute, in order to replace that judgement by a rule that any kitchen can apply."
)


def _pages(place, degrees, remark=""):
    return [
        f"<h3>Abstract</h3><p>{ABSTRACT}</p><h3>1 Methods</h3><p>The flour was milled in {place}.</p><p>{FILLER}</p>",
        f"<h3>2 Results</h3><p>Yeast activity doubles for every {degrees} degrees of warmth{remark}. "
        f"Cold dough rises slowly.</p><p>{FILLER}</p><p><b>Figure 1.</b> Volume of the loaves over time.</p>",
    ]


def write_compared_papers(shelf):
    wheat = shelf.pdf("wheat.pdf", _pages("Bergen", 8.5), title=WHEAT, byline="Ada Baker")
    highlight(wheat, "Cold dough", page=2, comment="I doubt it.\nAsk Ada.")
    shelf.pdf("rye.pdf", _pages("Tartu", 11, " <b>&lt;img src=x&gt;</b>"), title=RYE, byline="Bo Miller")
    shelf.pdf("private/spelt.pdf", _pages("Graz", 14, " in zqyeast"), title=PRIVATE_TITLE, byline="Cy Sower")
    shelf.note("Ovens.md", "---\nstatus: tried\n---\n# Stone\nIt holds 250 degrees.\n\n## Cooling\nIt takes a night.")
    shelf.sync()
    return shelf
