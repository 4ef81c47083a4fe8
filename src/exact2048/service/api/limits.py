"""What the page accepts, from a server or as a static site. The commands have wider limits, or none."""

MAX_JSON_BYTES = 64 * 2**10
MAX_UPLOAD_BYTES = 64 * 2**20
"""The files of one request together."""
MAX_FILES = 10_000

REQUESTS_PER_SECOND = 300
REQUEST_BURST = 1500

JOBS_AT_ONCE = 2
JOBS_WAITING = 8
JOB_SECONDS = 600
