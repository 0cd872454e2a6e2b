"""Tell whether two texts in different languages say the same, with a local inference model.

Start at `opinions.py`. The method is in `judging.py`, and only `model.py` knows PyTorch.
"""
