"""Each asset's code version. It takes in the settings that shape the asset, so a change shows as stale in the UI."""

from collections.abc import Sequence

import dagster as dg

from jarvis_core.encoders.cache import EXPORT_VERSION
from jarvis_core.errors import JarvisError
from jarvis_core.home.paths import DERIVED_FORMAT, Home
from jarvis_core.settings.loading import load_settings
from jarvis_core.settings.model import Settings
from jarvis_core.snapshot.manifest import chunker_id
from jarvis_pipeline.store import batches


def settings_in_force() -> Settings:
    try:
        return load_settings(Home.locate())
    except JarvisError:
        # The UI must load all the same: each run then fails with the message.
        return Settings()


def code_versions() -> dict[str, str]:
    settings = settings_in_force()
    return {
        "documents": f"{batches.READER_VERSION}",
        "annotations": f"{batches.ANNOTATOR_VERSION}",
        "pages": f"{batches.CONVERTER_VERSION}",
        "chunks": f"{batches.CHUNKER_VERSION}, size/overlap {chunker_id(settings)}",
        "encoders": f"{EXPORT_VERSION}, {settings.rag.embed_model}",
        "embeddings": ", ".join(filter(None, (settings.rag.embed_model, settings.rag.document_prompt))),
        "index": f"{DERIVED_FORMAT}",
        **dict.fromkeys(("descriptions", "preprints", "scores", "digest"), "1"),
    }


def with_code_versions(assets: Sequence[dg.AssetsDefinition]) -> list[dg.AssetsDefinition]:
    versions = code_versions()
    return [
        asset.map_asset_specs(lambda spec: spec.replace_attributes(code_version=versions[spec.key.path[-1]]))
        for asset in assets
    ]
