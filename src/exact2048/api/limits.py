"""What the page accepts, from a server or as a static site. The commands have wider limits, or none."""

MAX_JSON_BYTES = 64 * 2**10
MAX_UPLOAD_BYTES = 128 * 2**20
"""The files of one request together."""
MAX_FILES = 10_000

# The static site only.
MAX_PIXEL_BYTES = 256 * 2**20
"""The files of one request, once the browser has decoded the pictures among them."""
MAX_STORED_BYTES = MAX_UPLOAD_BYTES
"""The library, all of which is read into memory at every start. What was downloaded can be loaded again."""

# The server only.
REQUESTS_PER_SECOND = 300
REQUEST_BURST = 1500

JOBS_AT_ONCE = 2
JOBS_WAITING = 8
JOB_SECONDS = 600
