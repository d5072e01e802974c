"""Typeset the PDFs in data/sample/papers. Their text is ours, written as examples: they report no real study."""

from dataclasses import dataclass
from pathlib import Path

import pymupdf

FOLDER = Path(__file__).parent.parent / "data" / "sample" / "papers"


@dataclass(frozen=True)
class Paper:
    title: str
    highlight: str
    """The words to highlight on the second page."""
    first_page: str
    second_page: str


PAPERS = {
    "sourdough.pdf": Paper(
        title="Temperature and Time in Sourdough Fermentation",
        highlight="roughly doubles for every eight to ten degrees",
        first_page="""<h2>Abstract</h2><p>A sourdough starter is a stable community of wild yeasts and lactic acid
        bacteria. This sample paper explains how temperature sets the speed of fermentation and the balance between the
        two.</p> <h2>1 Introduction</h2><p>Yeasts turn the sugars in flour into carbon dioxide and ethanol, and the
        gluten network traps the gas. The bacteria make lactic and acetic acid, which give the loaf its flavour and keep
        mould away. A baker controls both with three things: time, water and heat.</p>""",
        second_page="""<h2>2 Temperature</h2><h3>2.1 Speed</h3><p>Enzymes work faster as they warm up, so yeast activity
        roughly doubles for every eight to ten degrees, up to about 30 °C. A dough that needs eight hours in a cool
        kitchen may be ready in four on a summer day.</p><h3>2.2 Flavour</h3><p>A cold, stiff dough favours acetic acid
        and tastes sharp. A warm, wet one favours lactic acid and tastes closer to yoghurt.</p>""",
    ),
    "lichens.pdf": Paper(
        title="Dating Stone Surfaces by the Growth of Lichens",
        highlight="a minimum age",
        first_page="""<h2>Abstract</h2><p>Some crustose lichens widen by less than a millimetre a year and live for
        centuries. This sample paper describes how their size is used to estimate when a rock surface was first
        exposed.</p> <h2>1 Introduction</h2><p>A retreating glacier leaves bare boulders, often with no wood or bone
        nearby for radiocarbon dating. The lichens that settle on them are the only clock at hand.</p>""",
        second_page="""<h2>2 Methods</h2><p>Growth is calibrated on surfaces of known age, such as gravestones and
        bridges in the same valley. The largest round lichen on each boulder is then measured and read against that
        curve.</p> <h2>3 Discussion</h2><p>The result is a minimum age, because colonisation can lag by decades. Snow
        cover and air pollution both slow growth, so a curve does not travel well between regions.</p>""",
    ),
}


def main():
    for name, paper in PAPERS.items():
        document = pymupdf.open()
        for html in (f"<h1>{paper.title}</h1>{paper.first_page}", paper.second_page):
            page = document.new_page()
            page.insert_text((72, 45), "Jarvis sample papers", fontsize=8)
            page.insert_htmlbox((72, 80, 523, 770), html)
        page.add_highlight_annot(page.search_for(paper.highlight))
        document.subset_fonts()
        document.ez_save(FOLDER / name)


if __name__ == "__main__":
    main()
