"""The other plugins that twinpage turns on."""

from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugins


def enable_plugin(config: MkDocsConfig, name: str, settings: dict[str, Any]) -> Any:
    """Return the plugin of this name. If the user did not list it, add it with these settings."""
    if name not in config.plugins:
        if name not in get_plugins():
            raise PluginError(f"twinpage needs the {name} plugin: install twinpage with its `site` extra")
        plugin_class = get_plugins()[name].load()
        plugin = plugin_class()
        plugin.load_config(settings, config.config_file_path)
        config.plugins[name] = plugin
    return config.plugins[name]
