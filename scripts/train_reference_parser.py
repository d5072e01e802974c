"""Train the CRF that labels the parts of a reference, and write it into the package.

Run `python -m scripts.train_reference_parser`. It reads the training split of `bench/reference-strings`, and gives the
same model every time.
"""

import argparse
from pathlib import Path

import pycrfsuite

from benchmarks.reference_strings import Reference, labelled_references
from jarvis_pipeline.references.parsing.features import token_features, tokenize
from jarvis_pipeline.references.parsing.parser import clean
from jarvis_pipeline.references.parsing.tagger import MODEL, SEPARATOR
from scripts.reference_styles import Restyler

PARAMETERS = {"c1": 0.35, "c2": 0.3, "max_iterations": 80, "feature.minfreq": 3, "feature.possible_transitions": True}
RESTYLED_REFERENCES = 5000
SEED = 1
LABELS_WITH_SEPARATOR = ("author", "title", "venue", "date")
"""What follows any other label is `after-other`, since every further label slows training and tagging."""


def labelled_tokens(reference: Reference) -> tuple[list[list[str]], list[str]]:
    """The features and the label of each token."""
    text = ""
    character_labels: list[str] = []
    separator = SEPARATOR + "other"
    for part in reference:
        if part.label:
            separator = SEPARATOR + (part.label if part.label in LABELS_WITH_SEPARATOR else "other")
        text += part.text
        character_labels += [part.label or separator] * len(clean(part.text).replace(" ", ""))
    tokens = tokenize(clean(text))
    labels = []
    position = 0
    for token in tokens:
        labels.append(character_labels[position])
        position += len(token[0])
    return token_features(tokens), labels


def train(references: list[Reference], path: Path) -> None:
    trainer = pycrfsuite.Trainer(algorithm="lbfgs", params=PARAMETERS, verbose=False)
    restyler = Restyler(references, SEED)
    restyled = [restyler.reference() for _ in range(RESTYLED_REFERENCES)]
    for reference in references + restyled:
        trainer.append(*labelled_tokens(reference))
    trainer.train(str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=MODEL)
    parser.add_argument("--tuning", action="store_true", help="leave out the references that `tuning` scores")
    arguments = parser.parse_args()
    references = labelled_references("fitting" if arguments.tuning else "train")
    train(references, arguments.output)
    print(f"Wrote {arguments.output}: {arguments.output.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
