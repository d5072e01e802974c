"""Finding captions and tables in the text of their pages, and cutting them into chunks of their own."""
