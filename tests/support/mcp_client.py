"""What `jarvis-query mcp` answers, without a process or the protocol."""

from jarvis_core.llm.transcript import ToolCall
from jarvis_core.snapshot.filters import Filters
from jarvis_query import Library
from jarvis_query.mcp.server import answer_call


class McpClient:
    """With `local`, the client of `mcp --local`. With a `library`, its models stay loaded between calls."""

    def __init__(self, shelf, *, local=False, library=None):
        self._shelf, self._local, self._library = shelf, local, library

    def call(self, tool, **arguments):
        return self._call(self._library or Library(self._shelf.home), tool, arguments)

    def everything(self):
        """The lists, the highlights, and each document asked for by its id, in lower case."""
        library = Library(self._shelf.home)
        answers = [self._call(library, tool, {}) for tool in ("list_documents", "statistics", "highlights")]
        for document in library.documents(Filters()):
            answers.append(self._call(library, "read_note", {"note": document.doc_id}))
        return "\n".join(answers).lower()

    def _call(self, library, tool, arguments):
        answer = answer_call(library, ToolCall("", tool, arguments), local=self._local)
        # A tool that breaks shows no canary either, and would pass for one that withholds it.
        assert "the tool failed" not in answer.text
        assert "cannot use its settings" not in answer.text
        return answer.text
