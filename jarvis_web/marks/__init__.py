"""Where the highlights and comments made in the app lie on a PDF. PyMuPDF runs in a worker that can be killed."""
