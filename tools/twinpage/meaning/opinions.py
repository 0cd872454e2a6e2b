"""Get the model's opinion of groups of blocks: from the log of earlier ones, or else by running it."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path

from twinpage.language import Language
from twinpage.markdown.blocks import Block
from twinpage.meaning.access import ModelAccess, model_stamp
from twinpage.meaning.judging import GroupText, Opinion, judge_texts
from twinpage.meaning.passages import Languages
from twinpage.project.config.meaning import MeaningSettings
from twinpage.project.project import Project
from twinpage.store import state

_TRAINED_LANGUAGES = (
    "af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fil fr fy ga gd gl gu ha he hi hr "
    "hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl no om or pa pl ps "
    "pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh"
)
"""The languages of CC100, the text from which the default model learnt to read."""
_METHOD_FILES = ("passages.py", "sentences.py", "negation.py", "questions.py", "judging.py")
"""The code that asks the model and weighs its answers. A change to it starts a new log."""
_TEXTS_IN_A_ROUND = 20
"""How many are judged between two writes to the log: enough to batch by length, and little to lose."""
_ONE_AT_A_TIME = threading.Lock()  # A Python caller may use several threads, and the model uses every core.


def is_known_language(language: Language, settings: MeaningSettings) -> bool:
    """Return whether the model was trained on this language, or the settings say that it knows it."""
    tags = settings.languages or _TRAINED_LANGUAGES.split()
    return language.tag.language in {tag.lower().replace("_", "-").partition("-")[0] for tag in tags}


def opinion_key(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> str:
    """Return the key under which the opinion of a group is kept: each side's language and fingerprints."""
    words = []
    for language, blocks in zip(languages, (source, target), strict=True):
        words.append(language.code)
        words += [block.fingerprint for block in blocks]
    return " ".join(words)


def collect_opinions(
    project: Project, texts: Mapping[str, GroupText], access: ModelAccess
) -> dict[str, Opinion]:
    """Return the opinion of each text, by its key. The model is loaded only if one of them is new."""
    if not texts:
        return {}
    log = _find_log(project) if access.remember else None
    with _ONE_AT_A_TIME:
        opinions = dict(_read_log(log)) if log else {}
        new_texts = {key: text for key, text in texts.items() if key not in opinions}
        if new_texts:
            opinions |= _run_model(project, new_texts, access, log)
    return {key: opinions[key] for key in texts}


def _run_model(
    project: Project, texts: Mapping[str, GroupText], access: ModelAccess, log: Path | None
) -> dict[str, Opinion]:
    """Load the model and judge the texts, adding each round's opinions to the log."""
    from twinpage.meaning.loading import load, locate

    folder = locate(project.root, project.config.meaning.model, access.announce)
    keys = list(texts)
    opinions: dict[str, Opinion] = {}
    with access.progress() as progress_bar:

        def show_progress(waiting_for: str = "") -> None:
            if progress_bar:
                progress_bar(len(opinions), len(keys), waiting_for)

        show_progress("loading the model")
        model = load(folder)
        for start in range(0, len(keys), _TEXTS_IN_A_ROUND):
            show_progress()
            round_keys = keys[start : start + _TEXTS_IN_A_ROUND]
            round_texts = [texts[key] for key in round_keys]
            judged = dict(zip(round_keys, judge_texts(round_texts, model), strict=True))
            opinions.update(judged)
            if log:
                state.append(log, judged)
        show_progress()
    return opinions


def _find_log(project: Project) -> Path | None:
    """Return the log for this model and this version of the method. Outside git, there is none."""
    if not project.git:
        return None
    method = b"".join(Path(__file__).with_name(name).read_bytes() for name in _METHOD_FILES)
    stamp = model_stamp(project.root, project.config.meaning.model)
    digest = blake2b(method + stamp.encode(errors="replace"), digest_size=8)
    return project.git.directory / f"meaning/{digest.hexdigest()}.jsonl"


def _read_log(log: Path) -> Iterator[tuple[str, Opinion]]:
    for line in state.read_log(log):
        if not isinstance(line, dict):
            continue
        for key, fields in line.items():
            if isinstance(fields, list) and len(fields) == len(Opinion._fields):
                yield key, Opinion._make(fields)
