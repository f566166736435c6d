"""How large an input may be."""

MAX_LINE = 16 * 1024 * 1024  # bytes in one line or row
MAX_DEPTH = 32  # objects or elements inside each other
MAX_FIELDS = 2000
MAX_FIELD_NAME = 1000
