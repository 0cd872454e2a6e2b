"""Set up static-i18n to build each of the project's languages."""

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from twinpage.language import Language, language_for, language_of
from twinpage.site.mkdocs.companions import companion
from twinpage.site.model.paths import locale

I18N = "i18n"


def named_language(tag: str, languages: tuple[Language, ...], where: str) -> Language:
    """The project's language that a setting names."""
    language = language_for(tag) if language_for(tag) in languages else language_of(tag, languages)
    if language is None:
        raise PluginError(
            f"{where} {tag}, but this project's languages are {', '.join(map(locale, languages))}. "
            "Name one of those, or add the language to `target-languages` in twinpage.toml."
        )
    return language


def set_up_languages(config: MkDocsConfig, languages: tuple[Language, ...]) -> tuple[Language, ...]:
    """Have static-i18n build each language. Returns them with the default first, which it may name itself."""
    is_listed = I18N in config.plugins
    settings = companion(config, I18N, {"languages": [{"locale": "en", "name": "", "default": True}]}).config
    listed = [each for each in settings.languages if is_listed and each.locale != "null"]
    own = {named_language(each.locale, languages, "the i18n plugin builds:"): each for each in listed}
    if not all(each.build for each in listed):
        raise PluginError(
            "twinpage builds every language: remove `build: false` and `build_only_locale` from i18n"
        )
    default = next((language for language, each in own.items() if each.default), languages[0])
    languages = default, *(language for language in languages if language is not default)
    for language in languages:
        if language not in own:
            own[language] = type(settings.languages[0])()
            own[language].load_dict({"name": language.own_name, "link": "/"})
        # Set after static-i18n's own check, which refuses tags such as `fil` and `es-419`.
        own[language].update(locale=locale(language), default=language is default, build=True)
    settings.languages = [own[language] for language in languages]
    settings.docs_structure, settings.reconfigure_search = "suffix", False
    return languages
