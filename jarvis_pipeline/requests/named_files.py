"""Reading a file that the person names, before anything is recorded of it."""

from jarvis_core.errors import UnreadableError
from jarvis_pipeline.catalog.source_items import NO_TEXT_LAYER
from jarvis_pipeline.context import StageContext
from jarvis_pipeline.convert.quick_read import read_one
from jarvis_pipeline.store.tables.readings import Reading


def read_named_file(stage: StageContext, path: str, *, command: str) -> Reading:
    """Raises if no text can be had from it. `command` is what to repeat once OCR is installed."""
    reading = read_one(stage, path)
    printed_pages = [key for key in reading.page_keys if key]
    if not stage.has_ocr and reading.scanned and len(reading.scanned) == len(printed_pages):
        raise UnreadableError(NO_TEXT_LAYER.replace("run `jarvis sync`", f"{command} it"))
    return reading
