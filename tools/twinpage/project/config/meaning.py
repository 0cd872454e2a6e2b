"""The keys for the `meaning` rule."""

from dataclasses import dataclass

from twinpage.project.config.setting import setting

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


@dataclass(frozen=True)
class MeaningSettings:
    """The `[meaning]` table: the local model that compares a block with its translation."""

    model: str = setting(
        "An inference model: its name on the Hugging Face hub, or a folder, from the project's root.",
        DEFAULT_MODEL,
    )
    languages: tuple[str, ...] = setting(
        "The languages that the model knows. Pairs in others are skipped. Default: the default model's.", ()
    )
