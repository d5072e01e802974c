"""Asking the running Dagster webserver."""

from typing import Any

import requests

from jarvis_core.errors import JarvisError


def ask(url: str, query: str, **variables: str) -> Any:
    try:
        with requests.Session() as session:
            session.trust_env = False
            reply = session.post(f"{url}/graphql", json={"query": query, "variables": variables}, timeout=120)
            reply.raise_for_status()
            return reply.json()["data"]
    except requests.RequestException as error:
        raise JarvisError(f"Dagster's webserver did not answer at {url}. Is `up` still starting?") from error
