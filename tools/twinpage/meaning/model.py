"""Run an inference model with PyTorch. Importing this module takes seconds, so it is imported last."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from twinpage.meaning.scores import EntailmentQuestion, Scores
from twinpage.messages.errors import TwinpageError

_MOST_TOKENS = 512
"""Past this, attention is slow, and one changed word is lost among the rest."""
_CPU_BATCH_TOKENS = 512
"""On a processor, larger batches only add padding."""
_GPU_BATCH_TOKENS = 8192


def load_torch_model(folder: Path) -> "TorchModel":
    """Load the model in a folder, on a GPU if there is one. No code that comes with it is run.

    Raises ValueError for a model that loads and would give nonsense.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safe_options = {"local_files_only": True, "trust_remote_code": False}
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safe_options)
    network, report = transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **safe_options
    )
    if report["missing_keys"]:  # These would be filled with random numbers.
        raise ValueError(f"its weights lack {min(report['missing_keys'])}")
    config = network.config
    if len(tokenizer) < config.vocab_size / 2:  # transformers makes up an empty one.
        raise ValueError("its tokenizer's files are missing")
    labels = {name.lower(): int(number) for number, name in config.id2label.items()}
    if not {"entailment", "contradiction"} <= labels.keys():
        raise ValueError("it lacks the labels `entailment` and `contradiction`")

    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    network.to(device).eval()
    return TorchModel(
        tokenizer,
        network,
        device=device,
        columns=[labels["entailment"], labels["contradiction"]],
        most_tokens=min(_MOST_TOKENS, tokenizer.model_max_length, config.max_position_embeddings),
    )


class TorchModel:
    """A loaded inference model. It runs in float32, because PyTorch's dynamic int8 ruins its scores."""

    def __init__(
        self, tokenizer: Any, network: Any, *, device: Any, columns: list[int], most_tokens: int
    ) -> None:
        """`columns` says which of the network's outputs are entailment and contradiction."""
        self.tokenizer = tokenizer
        self.network = network
        self._device = device
        self._columns = columns
        self._most_tokens = most_tokens

    def fits(self, question: EntailmentQuestion) -> bool:
        """Return whether the model can read the whole question."""
        return self._count_tokens(question) <= self._most_tokens

    def score(self, questions: Sequence[EntailmentQuestion]) -> list[Scores]:
        """Return the answers, in order. Every question must fit."""
        scores: dict[EntailmentQuestion, Scores] = {}
        for batch in self._plan_batches(questions):
            scores.update(zip(batch, self._score_batch(batch), strict=True))
        return [scores[question] for question in questions]

    def _score_batch(self, batch: Sequence[EntailmentQuestion]) -> list[Scores]:
        premises = [question.premise for question in batch]
        hypotheses = [question.hypothesis for question in batch]
        inputs = self.tokenizer(premises, hypotheses, padding=True, return_tensors="pt").to(self._device)
        try:
            with torch.inference_mode(), _limit_positions(self.network, inputs["input_ids"].shape[1]):
                rows = self.network(**inputs).logits.softmax(-1)[:, self._columns].tolist()
        except torch.OutOfMemoryError:
            remedy = "free some, or set CUDA_VISIBLE_DEVICES= to use the processor"
            raise TwinpageError("the GPU has too little memory for the model", remedy) from None
        return [Scores(entailment, contradiction) for entailment, contradiction in rows]

    def _count_tokens(self, question: EntailmentQuestion) -> int:
        return len(self.tokenizer(question.premise, question.hypothesis)["input_ids"])

    def _plan_batches(self, questions: Sequence[EntailmentQuestion]) -> Iterator[list[EntailmentQuestion]]:
        """Group questions of like length, since a batch is padded to its longest."""
        budget = _CPU_BATCH_TOKENS if self._device.type == "cpu" else _GPU_BATCH_TOKENS
        shortest_first = sorted((self._count_tokens(question), question) for question in set(questions))
        batch: list[EntailmentQuestion] = []
        for length, question in shortest_first:
            if batch and length * (len(batch) + 1) > budget:
                yield batch
                batch = []
            batch.append(question)
        if batch:
            yield batch


@contextmanager
def _limit_positions(network: Any, length: int) -> Iterator[None]:
    """Leave DeBERTa only the relative positions that `length` tokens can have. No score changes.

    Otherwise each layer weighs all 512 against every token, though a sentence uses a fraction of them.
    """
    if network.config.model_type != "deberta-v2" or not network.config.relative_attention:
        yield
        return
    encoder = network.base_model.encoder
    table = encoder.get_rel_embedding()
    middle = len(table) // 2

    def set_span(span: int) -> None:
        encoder.get_rel_embedding = lambda: table[middle - span : middle + span]
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = span

    set_span(min(length, middle))
    try:
        yield
    finally:
        set_span(middle)
        del encoder.get_rel_embedding
