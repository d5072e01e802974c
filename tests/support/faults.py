"""Worker tasks that go wrong. They live in a module so that a spawned worker can import them."""

import os

from jarvis_pipeline.convert.tasks import convert_page


def crash_on_page_two(job):
    return os.abort() if job.number == 2 else convert_page(job)


def killed_once(marker):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), 9)
    return "done"


def die(job):
    os.abort()
