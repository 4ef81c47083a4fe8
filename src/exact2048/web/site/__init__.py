"""The web app as plain files, which run its Python in the browser. `python -m exact2048.web.site` builds them."""
