"""Find the model, download it if the user asked, and load it."""

import platform
from collections.abc import Callable
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from twinpage.meaning.access import model_folder, model_stamp
from twinpage.meaning.scores import Model
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import clip, one_line
from twinpage.runtime.installation import install_command

_SAFE_FILES = ["config.json", "model*.safetensors*", "*token*.json", "*.model", "vocab.*", "merges.txt"]
"""Weights as safetensors, and a tokenizer. Pickles and Python files could run code, so they stay away."""
_SETTING_HELP = "set `model` under [meaning] to an inference model with safetensors weights"
_LONGEST_QUOTED_ERROR = 200


def locate(root: Path, model: str, announce: Callable[[str], None] | None) -> Path:
    """Return the folder that holds the model's files. The network is used only if there is `announce`."""
    if not all(map(find_spec, ("torch", "transformers"))):
        raise TwinpageError("the `meaning` extra is not installed", _describe_installation())
    folder = model_folder(root, model) or _find_in_hub_cache(model)
    if folder is None:
        if announce is None:
            message = f"the model {model} is not on this machine"
            raise TwinpageError(message, "`twinpage check --meaning` downloads it")
        folder = _download(model, announce)
    if not folder.is_dir():
        raise TwinpageError(f"the model's folder {model} does not exist", _SETTING_HELP)
    if not any(folder.glob("*.safetensors")):
        raise TwinpageError(
            f"{model} has no safetensors weights, and other formats can run code", _SETTING_HELP
        )
    return folder


def load(folder: Path) -> Model:
    """Return the model in this folder. A process keeps the last one that it loaded."""
    return _load(folder, model_stamp(folder, "."))


@lru_cache(maxsize=1)
def _load(folder: Path, stamp: str) -> Model:
    """Load the model. `stamp` is only part of the cache's key, so that changed files are loaded anew."""
    try:
        from twinpage.meaning.model import load_torch_model
    except (ImportError, OSError) as error:
        raise TwinpageError(
            f"the `meaning` extra is broken: {_describe_error(error)}", _describe_installation()
        ) from error
    try:
        return load_torch_model(folder)
    except Exception as error:  # the libraries have no common class for a damaged or foreign file
        raise TwinpageError(
            f"the model in {folder} cannot be used: {_describe_error(error)}",
            f"replace its files, or {_SETTING_HELP}",
        ) from error


def _find_in_hub_cache(model: str) -> Path | None:
    """Return the model's folder in the hub's cache, if its download has finished."""
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, "config.json")
    except ValueError:
        raise TwinpageError(f"{model!r} is neither a folder nor a name on the hub", _SETTING_HELP) from None
    folder = Path(config).parent if isinstance(config, str) else None
    return folder if folder and any(folder.glob("*.safetensors")) else None


def _download(model: str, announce: Callable[[str], None]) -> Path:
    from huggingface_hub import constants, hf_hub_download, snapshot_download

    try:
        files = snapshot_download(model, allow_patterns=_SAFE_FILES, ignore_patterns="*/*", dry_run=True)
        if not any(file.filename.endswith(".safetensors") for file in files):
            raise TwinpageError(
                f"{model} has no safetensors weights, and other formats can run code", _SETTING_HELP
            )
        size = sum(file.file_size for file in files if file.will_download)
        announce(f"Downloading the model {model} ({size / 1e6:,.0f} MB) to {constants.HF_HUB_CACHE}")
        # `config.json` comes last, so that it marks a finished download.
        for file in sorted(files, key=lambda file: file.filename == "config.json"):
            path = hf_hub_download(model, file.filename)
    except TwinpageError:
        raise
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the system's
        raise TwinpageError(
            f"the model {model} could not be downloaded: {_describe_error(error)}",
            "check its name and the network, or set `model` under [meaning] to a folder that holds it",
        ) from error
    return Path(path).parent


def _describe_installation() -> str:
    advice = f"run `{install_command('meaning')}`"
    if platform.system() == "Linux":
        advice += (
            ". Without a GPU, first install PyTorch's CPU build, or this brings several GB of CUDA "
            "libraries: see https://pytorch.org/get-started/locally/"
        )
    return advice


def _describe_error(error: Exception) -> str:
    return clip(one_line(str(error)), _LONGEST_QUOTED_ERROR) or type(error).__name__
