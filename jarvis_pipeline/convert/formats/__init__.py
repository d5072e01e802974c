"""One reader for each file format. `jarvis_core/model/formats.py` lists them."""
