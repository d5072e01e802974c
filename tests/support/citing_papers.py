"""Small papers that cite each other."""

from tests.support.pdfs import FILLER

DIET = "Seasonal diet of the river otter in upland streams"
HOLTS = "Holts and couches of coastal otters in winter"
COUNTS = "Counting otters from spraints along canals"
LACKING = "Population genetics of mustelids across northern Europe"
RARE = "Whisker growth in captive sea otters over ten years"
ENTRIES = {
    DIET: f"Berg A, Lund K. {DIET}. J Mammal. 2019;12(3):345-356.",
    HOLTS: f"Okafor N, Reid P. {HOLTS}. Mar Ecol. 2020;41(2):101-110.",
    LACKING: f"Sato M, Weber T. {LACKING}. Mol Ecol. 2011;20(4):700-715. doi:10.1000/mustelid.7",
    RARE: f"Diaz R, Chen L. {RARE}. Zoo Biol. 2005;24(1):33-40.",
}
BYLINES = {DIET: "Anna Berg and Karl Lund", HOLTS: "Ngozi Okafor and Paul Reid", COUNTS: "Eva Novak and Tom Hale"}


def paper(shelf, name, title, cites=(), word="earlier"):
    """Its sentence "The `word` study number N agrees [N]." cites each of those titles."""
    sentences = " ".join(f"The {word} study number {n} agrees [{n}]." for n in range(1, len(cites) + 1))
    pages = [f"<p>{FILLER * 2}</p><p>{sentences} {FILLER}</p>"]
    if cites:
        entries = "".join(f"<p>[{n}] {ENTRIES[cited]}</p>" for n, cited in enumerate(cites, 1))
        pages.append(f"<h3>References</h3>{entries}")
    return shelf.pdf(name, pages, title=title, byline=BYLINES[title])


def citing_library(shelf):
    paper(shelf, "diet.pdf", DIET)
    paper(shelf, "holts.pdf", HOLTS, [DIET, LACKING, RARE])
    paper(shelf, "reviews/counts.pdf", COUNTS, [LACKING, HOLTS, DIET])
    shelf.sync()
    return shelf
