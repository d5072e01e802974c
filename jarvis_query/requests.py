"""Filing a request, and seeing to it that a sync comes to apply it."""

from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Request, Requests
from jarvis_core.process.background import APPLY_REQUESTS, is_attended, start_job


def file_request(home: Home, request: Request) -> Request:
    Requests(home.create()).submit(request)
    # `up` and `watch` apply requests, and hand over those that are left when they stop.
    if not is_attended(home):
        start_job(home, APPLY_REQUESTS)
    return request
