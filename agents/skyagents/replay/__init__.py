"""A saved battle to watch again, as a web page or a GIF."""
