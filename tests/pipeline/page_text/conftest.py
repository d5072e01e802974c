import pymupdf
import pytest


@pytest.fixture(autouse=True)
def own_settings_of_pymupdf():
    """Conversion changes a setting of the whole process, which is a worker anywhere but in these tests."""
    before = pymupdf.TOOLS.unset_quad_corrections()
    yield
    pymupdf.TOOLS.unset_quad_corrections(before)
