"""Files to text: the quick read, layout conversion, OCR and annotations."""
