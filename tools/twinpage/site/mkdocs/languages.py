"""Set up static-i18n to build each of the project's languages."""

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from twinpage.language import Language, language_for, language_of
from twinpage.site.mkdocs.companions import enable_plugin
from twinpage.site.model.addresses import get_locale, put_first

I18N = "i18n"


def find_language(tag: str, languages: tuple[Language, ...], setting: str) -> Language:
    """Return the project's language that a tag names. `setting` starts the error if there is none."""
    language = language_for(tag)
    if language not in languages:
        language = language_of(tag, languages)
    if language is None:
        raise PluginError(
            f"{setting} {tag}, but this project's languages are {', '.join(map(get_locale, languages))}. "
            "Name one of those, or add the language to `target-languages` in twinpage.toml."
        )
    return language


def set_up_languages(config: MkDocsConfig, languages: tuple[Language, ...]) -> tuple[Language, ...]:
    """Have static-i18n build each language, and return them with the default first.

    If the user lists that plugin, their settings for a language are kept, and may name another default.
    """
    is_listed_by_user = I18N in config.plugins
    # It does not load without a language, so it gets one, which is replaced below.
    stand_in = {"locale": "en", "name": "", "default": True}
    settings = enable_plugin(config, I18N, {"languages": [stand_in]}).config
    user_entries = [entry for entry in settings.languages if is_listed_by_user and entry.locale != "null"]
    entries = {}
    for entry in user_entries:
        entries[find_language(entry.locale, languages, "the i18n plugin builds:")] = entry
    if not all(entry.build for entry in user_entries):
        raise PluginError(
            "twinpage builds every language: remove `build: false` and `build_only_locale` from i18n"
        )
    default = next((language for language, entry in entries.items() if entry.default), languages[0])
    languages = put_first(default, languages)
    for language in languages:
        if language not in entries:
            entry_class = type(settings.languages[0])
            entries[language] = entry_class()
            entries[language].load_dict({"name": language.own_name, "link": "/"})
        # Set after static-i18n's own check, which refuses tags such as `fil` and `es-419`.
        entries[language].update(locale=get_locale(language), default=language is default, build=True)
    settings.languages = [entries[language] for language in languages]
    settings.docs_structure = "suffix"
    settings.reconfigure_search = False
    return languages
