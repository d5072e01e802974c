"""A round's process: `python -m jarvis_pipeline.watch SUBJECT`."""

import sys

from jarvis_core.process.startup import tune_process

if __name__ == "__main__":
    tune_process()
    from jarvis_pipeline.watch.runs import run_round

    sys.exit(run_round(sys.argv[1]))
