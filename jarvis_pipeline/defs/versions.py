"""Putting the settings that shape an asset into its code version, so that a change of one shows it as stale."""

from operator import attrgetter

import dagster as dg

from jarvis_core.settings.model import Settings

_SHAPED_BY = "shaped by"


def shaped_by(*settings: str) -> dict[str, str]:
    """The metadata by which an asset names those settings, such as `rag.chunk_size`."""
    return {_SHAPED_BY: ", ".join(settings)}


def with_settings_in_code_version(asset: dg.AssetsDefinition, settings: Settings) -> dg.AssetsDefinition:
    def versioned(spec: dg.AssetSpec) -> dg.AssetSpec:
        names = spec.metadata[_SHAPED_BY].split(", ")
        values = [f"{name}={attrgetter(name)(settings)}" for name in names]
        return spec.replace_attributes(code_version=", ".join([str(spec.code_version), *values]))

    is_shaped = any(_SHAPED_BY in spec.metadata for spec in asset.specs)
    return asset.map_asset_specs(versioned) if is_shaped else asset
