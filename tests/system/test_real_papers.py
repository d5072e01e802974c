from benchmarks.sentences import misses, sample_sentences
from jarvis_core.model.sources import Source
from jarvis_pipeline.store.choices import changing_choices


def test_a_sentence_finds_its_paper_and_page_after_the_quick_pass(shelf, corpus):
    with changing_choices(shelf.home) as choices:
        choices.sources = [Source("folder", str(corpus / name)) for name in ("papers", "vaults/kepano")]
    shelf.quick(seconds=600)
    assert shelf.manifest.documents == 30 + 51
    assert shelf.manifest.failed == 0
    assert len(misses(shelf.home.root, sample_sentences(sorted((corpus / "papers").glob("*.pdf")), 200, seed=1))) <= 10
