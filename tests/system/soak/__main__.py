"""`make soak`."""

import argparse
import logging
import os
import tempfile
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from jarvis_core.settings.model import ENVIRONMENT
from jarvis_pipeline.context import Session
from tests.support.literature import services_at
from tests.system.soak import digests, syncs, upgrades
from tests.system.soak.doomed import UPGRADE
from tests.system.soak.killer import Killer

SOAKS = {
    syncs.soak_syncs: (*syncs.MOMENTS, *syncs.STEPS),
    digests.soak_digests: digests.STEPS,
    upgrades.soak_upgrades: (UPGRADE,),
    upgrades.soak_exports: (upgrades.EXPORT,),
}


def main():
    every_moment = [moment for moments in SOAKS.values() for moment in moments]
    parser = argparse.ArgumentParser(description="Kill commands at seeded moments, and check that nothing is lost.")
    parser.add_argument("moments", nargs="*", help=f"Any of {', '.join(every_moment)}. By default, all in turn.")
    parser.add_argument("--kills", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.moments) - set(every_moment):
        parser.error(f"there is no moment {unknown.pop()}")
    logging.getLogger("jarvis").setLevel(logging.ERROR)
    # Neither the developer's folders and keys nor a real service may take part.
    for name in ENVIRONMENT.values():
        os.environ.pop(name, None)
    os.environ.update(services_at("http://127.0.0.1:1"), OLLAMA_HOST="http://127.0.0.1:1")
    plan = list(islice(cycle(options.moments or every_moment), options.kills))
    for soak, moments in SOAKS.items():
        if chosen := [moment for moment in plan if moment in moments]:
            killer = Killer(options.seed)
            with tempfile.TemporaryDirectory() as root, closing(Session()) as session:
                soak(Path(root) / "soak", session, killer, chosen)
            print(f"Nothing was lost in {killer.killed.total()} kills: {dict(killer.killed)}", flush=True)


if __name__ == "__main__":
    main()
