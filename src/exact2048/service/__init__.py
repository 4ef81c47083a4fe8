"""One typed function, with one result, for each question that a user can ask.

Commands, routes, the browser's worker and reports only show these results. Nothing here imports a web framework or
starts a thread, and NumPy is the only compiled library that it needs, so the same code runs in a browser.
"""
