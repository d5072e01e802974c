"""Conversations. The page polls one that is busy, so a reload or a second tab loses nothing."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Body

from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import Home
from jarvis_core.lists import distinct
from jarvis_core.llm.models import PROVIDERS, named_model
from jarvis_query.chat.conversation import Conversation, Turn
from jarvis_query.chat.export import answer_markdown, conversation_markdown
from jarvis_web.answer_html import answer_html, pending_answer_html
from jarvis_web.messages import for_screen, with_titles
from jarvis_web.workspace import Workspace, WorkspaceDep

OptionalText = Annotated[str | None, Body()]
router = APIRouter()


@router.get("/conversations")
def conversations(workspace: WorkspaceDep) -> Any:
    busy = workspace.turns.busy()
    rows = []
    for listed in workspace.assistant.conversations.all():
        row = {name: getattr(listed, name) for name in ("id", "title", "pinned", "private", "updated")}
        rows.append(row | {"busy": listed.id in busy})
    return rows


@router.post("/turns")
def ask(
    workspace: WorkspaceDep,
    question: Annotated[str, Body()],
    conversation: OptionalText = None,
    model: OptionalText = None,
) -> Any:
    found = _load(workspace, conversation)
    found.model = model or found.model
    workspace.turns.start(found, question)
    return {"id": found.id}


@router.get("/conversations/{conversation_id}")
def conversation(workspace: WorkspaceDep, conversation_id: str) -> Any:
    # Asked first, so that a turn that ends in between shows as still running and not as interrupted.
    running = workspace.turns.latest(conversation_id)
    busy = conversation_id in workspace.turns.busy()
    found = _load(workspace, conversation_id)
    turns = found.turns
    if busy:
        # The page gets the unfinished turn from the `live` route.
        turns = [turn for turn in turns if turn.answer is not None or turn.error]
    shown = {name: getattr(found, name) for name in ("id", "title", "private", "usage")}
    # The file lacks the model of a turn that has only just begun, or of a first turn that was rolled back.
    unsaved_model = running.model if running and (busy or not found.turns) else None
    return shown | {
        "exists": bool(found.turns or running),
        "model": unsaved_model or found.model,
        "turns": [_turn_json(workspace.home, found, turn) for turn in turns],
        "question": running.question if running and busy else None,
        "setback": running.failure if running and not busy else None,
    }


@router.get("/conversations/{conversation_id}/live")
def live(workspace: WorkspaceDep, conversation_id: str) -> Any:
    running = workspace.turns.latest(conversation_id)
    if not running or running.done.is_set():
        return None
    activity = [with_titles(step, running.conversation.sources) for step in running.activity]
    return {"html": pending_answer_html(running.text), "activity": activity}


@router.post("/conversations/{conversation_id}/stop")
def stop(workspace: WorkspaceDep, conversation_id: str) -> None:
    workspace.turns.stop(conversation_id)


@router.delete("/conversations/{conversation_id}/setback")
def dismiss(workspace: WorkspaceDep, conversation_id: str) -> None:
    workspace.turns.forget(conversation_id)


@router.patch("/conversations/{conversation_id}")
def change(
    workspace: WorkspaceDep,
    conversation_id: str,
    title: OptionalText = None,
    pinned: Annotated[bool | None, Body()] = None,
) -> None:
    if title is not None:
        workspace.assistant.conversations.rename(conversation_id, title)
    if pinned is not None:
        with workspace.assistant.conversations.editing(conversation_id) as found:
            found.pinned = pinned


@router.delete("/conversations/{conversation_id}")
def delete(workspace: WorkspaceDep, conversation_id: str) -> None:
    workspace.assistant.conversations.delete(conversation_id)
    workspace.turns.forget(conversation_id)


@router.get("/conversations/{conversation_id}/markdown")
def export(workspace: WorkspaceDep, conversation_id: str) -> str:
    found = workspace.assistant.conversations.load(conversation_id)
    return conversation_markdown(found, workspace.assistant.gateway().gate)


@router.post("/conversations/{conversation_id}/requests/{request_id}")
def decide(
    workspace: WorkspaceDep, conversation_id: str, request_id: str, confirmed: Annotated[bool, Body(embed=True)]
) -> None:
    workspace.assistant.decide(conversation_id, request_id, confirmed=confirmed)


@router.get("/models")
def models(workspace: WorkspaceDep) -> Any:
    """The models that the person can choose. Ollama is asked what it has, and no cloud is contacted."""
    gateway = workspace.assistant.gateway()
    available = []
    with suppress(JarvisError):
        available += gateway.ollama_models()
    # A bare provider stands for its model in the settings. The chat's own model may be another of that provider.
    for spec in (*PROVIDERS, gateway.settings.chat.provider):
        with suppress(JarvisError):
            if named_model(gateway.settings, spec).provider != "ollama":
                available.append(gateway.model(spec))
    return [{"spec": model.spec, "local": model.local} for model in distinct(available)]


@router.post("/model")
def choose_model(workspace: WorkspaceDep, spec: OptionalText = None, conversation: OptionalText = None) -> Any:
    """What a SPEC is, or why this conversation may not use it. With a SPEC, the choice is kept."""
    found = _load(workspace, conversation)
    store = workspace.assistant.conversations
    try:
        model = workspace.assistant.model_for(found, spec)
        if spec and found.turns and spec != found.model:
            with store.busy(found.id), store.editing(found.id) as stored:
                stored.model = model.spec
    except JarvisError as error:
        return {"refused": for_screen(workspace.home, str(error))}
    return {"spec": model.spec, "local": model.local}


def _load(workspace: Workspace, conversation_id: str | None) -> Conversation:
    """The stored conversation, or an empty one. One whose only turn was rolled back has an id but no file."""
    store = workspace.assistant.conversations
    if conversation_id and store.path(conversation_id).exists():
        return store.load(conversation_id)
    return Conversation(id=conversation_id) if conversation_id else Conversation()


def _turn_json(home: Home, conversation: Conversation, turn: Turn) -> dict[str, Any]:
    shown = {name: value for name, value in vars(turn).items() if name != "messages"}
    confirmations = [replace(asked, description=for_screen(home, asked.description)) for asked in turn.confirmations]
    return shown | {
        "html": answer_html(turn.answer or "", turn.citations),
        "markdown": answer_markdown(turn),
        "activity": [with_titles(step, conversation.sources) for step in turn.activity],
        "error": for_screen(home, turn.error) if turn.error else None,
        "notices": [for_screen(home, notice) for notice in turn.notices],
        "confirmations": confirmations,
    }
