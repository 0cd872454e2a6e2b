"""The other plugins that twinpage turns on."""

from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugins


def companion(config: MkDocsConfig, name: str, settings: dict[str, Any]) -> Any:
    """Return the plugin that the user listed, or else a new one with these settings."""
    if name not in config.plugins:
        if name not in get_plugins():
            raise PluginError(f"twinpage needs the {name} plugin: install twinpage with its `site` extra")
        plugin = get_plugins()[name].load()()
        plugin.load_config(settings, config.config_file_path)
        config.plugins[name] = plugin
    return config.plugins[name]
