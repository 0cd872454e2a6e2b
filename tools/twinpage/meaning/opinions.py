"""The model's opinion of groups of blocks: from the log of earlier ones, or else by running it."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path

from twinpage.language import Language
from twinpage.markdown.blocks import Block
from twinpage.meaning.access import ModelAccess, model_stamp
from twinpage.meaning.judging import GroupText, Opinion, judge_texts
from twinpage.meaning.sentences import Languages
from twinpage.project.config.meaning import MeaningSettings
from twinpage.project.project import Project
from twinpage.store import state

_TRAINED = (
    "af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fil fr fy ga gd gl gu ha he hi hr "
    "hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl no om or pa pl ps "
    "pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh"
)
"""The languages of CC100, the text from which the default model learnt to read."""
_METHOD = ("sentences.py", "negation.py", "judging.py")
_ROUND = 20  # blocks judged between two writes to the log: enough to batch by length, and little to lose
_ONE_AT_A_TIME = threading.Lock()  # `translate` asks from several threads, and the model uses every core


def is_known_language(language: Language, settings: MeaningSettings) -> bool:
    known = settings.languages or _TRAINED.split()
    return language.tag.language in {tag.lower().replace("_", "-").partition("-")[0] for tag in known}


def opinion_key(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> str:
    sides = zip(languages, (source, target), strict=True)
    return " ".join(word for each, side in sides for word in (each.code, *(b.fingerprint for b in side)))


def collect_opinions(
    project: Project, texts: Mapping[str, GroupText], access: ModelAccess
) -> dict[str, Opinion]:
    """The opinion of each text, by its key. The model is loaded only if one of them is new."""
    if not texts:
        return {}
    name = project.config.meaning.model
    log = project.git.directory / _log_name(project.root, name) if project.git and access.remember else None
    with _ONE_AT_A_TIME:
        found = dict(_remembered(log)) if log else {}
        if new := [key for key in texts if key not in found]:
            from twinpage.meaning.loading import load, locate

            folder = locate(project.root, name, access.announce)
            with access.progress() as bar:
                show = bar or (lambda *_: None)
                show(0, len(new), "loading the model")
                model = load(folder)
                for start in range(0, len(new), _ROUND):
                    show(start, len(new), "")
                    keys = new[start : start + _ROUND]
                    judged = dict(zip(keys, judge_texts([texts[key] for key in keys], model), strict=True))
                    found.update(judged)
                    if log:
                        state.append(log, judged)
                show(len(new), len(new), "")
    return {key: found[key] for key in texts}


def _log_name(root: Path, model: str) -> str:
    """Opinions depend on the model, and on the code that asks it and weighs its answers."""
    method = (Path(__file__).with_name(name).read_bytes() for name in _METHOD)
    digest = blake2b(b"".join(method) + model_stamp(root, model).encode(errors="replace"), digest_size=8)
    return f"meaning/{digest.hexdigest()}.jsonl"


def _remembered(log: Path) -> Iterator[tuple[str, Opinion]]:
    for line in state.read_log(log):
        for key, fields in line.items() if isinstance(line, dict) else ():
            if isinstance(fields, list) and len(fields) == len(Opinion._fields):
                yield key, Opinion._make(fields)
