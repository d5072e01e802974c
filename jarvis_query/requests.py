"""Filing a request, and seeing to it that a sync comes to apply it."""

from jarvis_core.home.locks import is_held
from jarvis_core.home.paths import Home
from jarvis_core.model.requests import Request, Requests
from jarvis_core.process.background import APPLY_REQUESTS, start_job


def file_request(home: Home, request: Request) -> Request:
    Requests(home.create()).submit(request)
    # `up` has a sensor for requests, and hands over those that are left when it stops.
    if not is_held(home, "up"):
        start_job(home, APPLY_REQUESTS)
    return request
