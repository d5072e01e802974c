"""Runs many sequences, and prints the first that fails."""

import argparse
import logging
import os
from contextlib import closing

from jarvis_core.process.startup import tune_process
from jarvis_pipeline.context import Session
from tests.conftest import SERVICES
from tests.support.providers import Providers
from tests.system.sequences.machine import checked, run_sequences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sequences", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    tune_process()
    os.environ.update(dict.fromkeys(SERVICES, "http://127.0.0.1:1"))
    logging.getLogger("jarvis").setLevel(logging.ERROR)
    with closing(Session()) as session, closing(Providers()) as providers:
        os.environ.update(providers.environment)
        try:
            run_sequences(session, providers, options.sequences, options.seed)
        finally:
            print(f"Checked: {dict(checked)}")


if __name__ == "__main__":
    main()
