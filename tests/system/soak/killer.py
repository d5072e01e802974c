"""Choosing the change of a step before which a command dies."""

import os
import random
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.support.processes import eventually, processes_of

_TRIES = 8


class Killer:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.killed = Counter()
        self.rounds = 0
        self._changes = {}
        """How many changes each step made when it last ran to its end."""

    def until_killed(self, moment, attempt):
        """Call `attempt`, which makes work and says whether it killed the command, until it has."""
        for _ in range(_TRIES):
            self.rounds += 1
            if attempt():
                self.killed[moment] += 1
                return
        raise AssertionError(f"no command reached `{moment}` in {_TRIES} tries")

    def kill_in(self, step, home, *arguments):
        """Returns whether it was killed. The first run of a step only counts its changes."""
        fatal = self.chance.randint(1, self._changes[step]) if self._changes.get(step) else 0
        done = subprocess.run(
            [sys.executable, "-m", "tests.system.soak.doomed", step, str(fatal), *arguments],
            env=os.environ | {"JARVIS_HOME": str(home.root)},
            cwd=Path(__file__).parents[3],
            capture_output=True,
            text=True,
        )
        assert done.returncode in (0, -signal.SIGKILL), done.stderr
        eventually(lambda: not processes_of(home), 10)
        if not done.returncode:
            self._changes[step] = int(done.stdout.split()[-1])
        return bool(done.returncode)
