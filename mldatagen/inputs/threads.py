"""The `threads` parameter, which generating, reading and learning share."""

from mldatagen.inputs.fields import Field
from mldatagen.inputs.rules import Count
from mldatagen.messages.problems import on_field
from mldatagen.support.threads import default_threads

THREADS = Field(Count(1, 256), "Threads", "By default, one for each core, up to 8.")


def thread_count(threads: object) -> int:
    if threads is None:
        return default_threads()
    with on_field("threads"):
        count: int = THREADS.rule.read(threads)
    return count
