"""The sources of new papers, one module each. `registry.py` lists them."""
