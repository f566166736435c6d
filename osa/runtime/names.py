"""What an item's log and job are called in the event log, which knows nothing of the catalog."""

# The roles of an exploration's readers.
SOURCE, OTHER, REFERENCE = "source", "other", "reference"
INPUT_ROLES = (SOURCE, OTHER)


def log_name(item_id: int) -> str:
    """The log of a stream's events, a reference's rows, an exploration's results or a target's file."""
    return f"log:{item_id}"


def shelf_name(item_id: int) -> str:
    """Where a stream's REST events wait while it has another source."""
    return f"shelf:{item_id}"


def job_name(item_id: int) -> str:
    return f"job:{item_id}"


def item_of(name: str) -> int:
    return int(name.partition(":")[2])
