"""The parts of making a PDF from a draft. `jarvis_web/drafts/pdf_compiler.py` puts them together."""
