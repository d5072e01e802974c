import pytest

from tests.support.mcp_client import McpClient
from tests.web.conftest import web  # noqa: F401


@pytest.fixture
def cloud(shelf):
    """An MCP client that counts as a cloud model."""
    return McpClient(shelf)


@pytest.fixture
def local(shelf):
    """An MCP client that may read what is private. It shows that a canary is there to be found."""
    return McpClient(shelf, local=True)
