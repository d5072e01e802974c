"""A published work, and how each literature service writes it."""

import datetime
from dataclasses import dataclass, field
from xml.sax.saxutils import escape


@dataclass
class Work:
    number: int
    title: str
    day: datetime.date
    abstract: str = ""
    author: str = "Kim, Jiwoo"
    known_to: tuple = ("pubmed", "crossref", "europepmc", "openalex")
    """With `datacite`, only the resolver of DOIs has its record."""
    topic: str = "malaria"
    """The one PubMed query that finds it."""
    issns: tuple = ("2050-084X",)
    backdated: bool = False
    """Whether PubMed dates its entry by its publication, years ago."""
    cites: list = field(default_factory=list)
    preprint_doi: str | None = None
    crossref_has_abstract: bool = True
    pdf_urls: dict = field(default_factory=dict)
    """The links of `openalex` and of `europepmc`."""
    more: dict = field(default_factory=dict)
    """Further fields of its record at Crossref."""

    def __post_init__(self):
        self.doi = f"10.5555/work.{self.number}"
        self.pmid = str(40_000_000 + self.number)
        self.pmcid = f"PMC{9_000_000 + self.number}"
        self.openalex_id = f"W{self.number}"
        self.family, _, self.given = self.author.partition(", ")

    def pubmed(self):
        day = self.day
        cited = "".join(
            f'<Reference><ArticleIdList><ArticleId IdType="pubmed">{work.pmid}</ArticleId>'
            f'<ArticleId IdType="doi">{work.doi}</ArticleId></ArticleIdList></Reference>'
            for work in self.cites
        )
        return f"""<PubmedArticle><MedlineCitation><PMID>{self.pmid}</PMID><Article>
            <Journal><JournalIssue><Volume>7</Volume><PubDate><Year>{day.year}</Year></PubDate></JournalIssue>
            <Title>Field Letters</Title></Journal><ArticleTitle>{escape(self.title)}.</ArticleTitle>
            <Pagination><MedlinePgn>1237-43</MedlinePgn></Pagination>
            <Abstract><AbstractText>{escape(self.abstract)}</AbstractText></Abstract>
            <AuthorList><Author><LastName>{self.family}</LastName><ForeName>{self.given}</ForeName></Author></AuthorList>
            </Article></MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez"><Year>{day.year}</Year>
            <Month>{day.month}</Month><Day>{day.day}</Day></PubMedPubDate></History>
            <ArticleIdList><ArticleId IdType="doi">{self.doi}</ArticleId></ArticleIdList>
            <ReferenceList>{cited}</ReferenceList></PubmedData></PubmedArticle>"""

    def crossref(self):
        date = {"date-parts": [[self.day.year, self.day.month, self.day.day]]}
        preprints = [{"id-type": "doi", "id": self.preprint_doi}] if self.preprint_doi else []
        abstract = {"abstract": f"<jats:p>{escape(self.abstract)}</jats:p>"} if self.crossref_has_abstract else {}
        return {
            "DOI": self.doi,
            "ISSN": list(self.issns),
            "type": "journal-article",
            "title": [escape(self.title)],
            "container-title": ["Field Letters"],
            "author": [{"family": self.family, "given": self.given}],
            "created": date,
            "issued": date,
            "relation": {"has-preprint": preprints},
            "reference": [{"key": "book"}, *({"DOI": work.doi.upper()} for work in self.cites)],
            **abstract,
            **self.more,
        }

    def datacite(self):
        return {
            "DOI": self.doi.upper(),
            "type": "dataset",
            "title": self.title,
            "author": [{"family": self.family, "given": self.given}, {"literal": "Field Station"}],
            "issued": {"date-parts": [[self.day.year]]},
            "publisher": "Zenodo",
        }

    def europepmc(self):
        links = [{"availabilityCode": "S", "documentStyle": "pdf", "url": "http://127.0.0.1:1/paywall.pdf"}]
        links += [{"availabilityCode": "OA", "documentStyle": "pdf", "url": url} for url in self._links("europepmc")]
        return {
            "id": self.pmid,
            "source": "MED",
            "pmid": self.pmid,
            "pmcid": self.pmcid,
            "doi": self.doi,
            "title": f"{self.title}.",
            "authorList": {"author": [{"lastName": self.family, "firstName": self.given}]},
            "journalInfo": {"volume": "7", "journal": {"title": "Field Letters"}},
            "pubYear": str(self.day.year),
            "abstractText": self.abstract,
            "fullTextUrlList": {"fullTextUrl": links},
        }

    def openalex(self):
        landing_page = {"is_oa": True, "pdf_url": None}
        return {
            "id": f"https://openalex.org/{self.openalex_id}",
            "doi": f"https://doi.org/{self.doi}",
            "title": self.title,
            "type": "article",
            "publication_date": str(self.day),
            "publication_year": self.day.year,
            "authorships": [{"author": {"display_name": f"{self.given} {self.family}"}}],
            "abstract_inverted_index": None,
            "best_oa_location": landing_page,
            "locations": [landing_page, *({"is_oa": True, "pdf_url": url} for url in self._links("openalex"))],
            "referenced_works": [f"https://openalex.org/{work.openalex_id}" for work in self.cites],
        }

    def _links(self, service):
        return self.pdf_urls.get(service, [])


def rss(items):
    """An RSS 2.0 feed of these items, each given as its elements by name."""
    written = ("".join(f"<{name}>{escape(text)}</{name}>" for name, text in item.items()) for item in items)
    body = "".join(f"<item>{item}</item>" for item in written)
    spaces = 'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/"'
    return (
        f'<?xml version="1.0"?><rss version="2.0" {spaces}><channel><title>Field Letters</title>{body}</channel></rss>'
    )
