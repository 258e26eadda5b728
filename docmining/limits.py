"""Every limit on input, in one place. docs/limits.md explains them."""

MB = 1024**2
GB = 1024**3

FILE_BYTES = 200 * MB
ARCHIVE_BYTES = 4 * GB
ARCHIVE_FILES = 200_000
ARCHIVE_DEPTH = 2
NESTING = 8  # archives, mailboxes and attached e-mails, one inside the other
OFFICE_FILE_BYTES = 1 * GB  # .docx, .xlsx, .pptx and .odt are zips, and this is what one may expand to
WORKBOOK_CELLS = 5_000_000  # filled ones, in all its sheets; about 1 GB of memory
PICTURE_PIXELS = 120_000_000  # more than a phone's largest photograph

READING_SECONDS = 60
READING_SECONDS_PER_MB = 3
CLUSTER_WAIT_SECONDS = 60  # for a Dask cluster that has no worker to get one

PAGE_BYTES = 20 * MB
REDIRECTS = 5
PAGE_SECONDS = 30
CONNECTIONS_PER_HOST = 6
WAIT_SECONDS = 60  # the longest Retry-After or Crawl-delay that we sit out
SITE_ARTICLES = 5000  # from one feed, sitemap or section
SITE_LISTS = 200  # parts of a sitemap, or pages of a section, that are opened to find them

KEYWORD_FILE_BYTES = 5 * MB
KEYWORD_WEIGHTS = 20_000_000  # distinct words, those of the thesaurus among them, times categories

REPLY_CHARACTERS = 500_000  # of a language model
ASSISTANT_SECONDS = 1200  # for one reply; a local model on a laptop is slow

UPLOAD_FILES = 20_000
UPLOAD_BYTES = 2 * GB

# pyvi's token pattern is quadratic in a run of characters without a space, so longer runs are cut.
UNBROKEN_CHARACTERS = 300
TITLE_CHARACTERS = 500
