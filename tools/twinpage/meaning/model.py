"""Run an inference model with PyTorch. Importing this module takes seconds, so it is imported last."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from twinpage.meaning.scores import EntailmentQuestion, Scores
from twinpage.messages.errors import TwinpageError

_LONGEST = 512  # tokens; past this, attention is slow and one changed word is lost among the rest
_BATCH_TOKENS = {"cpu": 512, "gpu": 8192}  # on a processor, larger batches only add padding


class TorchModel:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        safely = {"local_files_only": True, "trust_remote_code": False}
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        self.network, loaded = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **safely
        )
        if loaded["missing_keys"]:  # these would be filled with random numbers
            raise ValueError(f"its weights lack {min(loaded['missing_keys'])}")
        config = self.network.config
        if len(self.tokenizer) < config.vocab_size / 2:  # transformers makes up an empty one
            raise ValueError("its tokenizer's files are missing")
        labels = {name.lower(): int(number) for number, name in config.id2label.items()}
        if not {"entailment", "contradiction"} <= labels.keys():
            raise ValueError("it lacks the labels `entailment` and `contradiction`")
        self._columns = [labels["entailment"], labels["contradiction"]]
        self._longest = min(_LONGEST, self.tokenizer.model_max_length, config.max_position_embeddings)
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.network.to(self._device).eval()

    def fits(self, question: EntailmentQuestion) -> bool:
        return self._length(question) <= self._longest

    def score(self, questions: Sequence[EntailmentQuestion]) -> list[Scores]:
        scores: dict[EntailmentQuestion, Scores] = {}
        for batch in self._batches(questions):
            premises, hypotheses = map(list, zip(*batch, strict=True))
            inputs = self.tokenizer(premises, hypotheses, padding=True, return_tensors="pt").to(self._device)
            try:
                with torch.inference_mode(), _narrowed(self.network, inputs["input_ids"].shape[1]):
                    rows = self.network(**inputs).logits.softmax(-1)[:, self._columns].tolist()
            except torch.OutOfMemoryError:
                remedy = "free some, or set CUDA_VISIBLE_DEVICES= to use the processor"
                raise TwinpageError("the GPU has too little memory for the model", remedy) from None
            scores.update(zip(batch, map(Scores._make, rows), strict=True))
        return [scores[question] for question in questions]

    def _length(self, question: EntailmentQuestion) -> int:
        return len(self.tokenizer(*question)["input_ids"])

    def _batches(self, questions: Sequence[EntailmentQuestion]) -> Iterator[list[EntailmentQuestion]]:
        """Questions of like length go together, since a batch is padded to its longest."""
        budget = _BATCH_TOKENS["cpu" if self._device.type == "cpu" else "gpu"]
        batch: list[EntailmentQuestion] = []
        for length, question in sorted((self._length(each), each) for each in set(questions)):
            if batch and length * (len(batch) + 1) > budget:
                yield batch
                batch = []
            batch.append(question)
        if batch:
            yield batch


@contextmanager
def _narrowed(network: Any, length: int) -> Iterator[None]:
    """Leave DeBERTa only the relative positions that `length` tokens can have. No score changes.

    Otherwise each layer weighs all 512 against every token, though a sentence uses a fraction of them.
    """
    if network.config.model_type != "deberta-v2" or not network.config.relative_attention:
        yield
        return
    encoder = network.base_model.encoder
    table = encoder.get_rel_embedding()
    middle = len(table) // 2

    def keep(span: int) -> None:
        encoder.get_rel_embedding = lambda: table[middle - span : middle + span]
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = span

    keep(min(length, middle))
    try:
        yield
    finally:
        keep(middle)
        del encoder.get_rel_embedding
