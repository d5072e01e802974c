"""A stand-in for `systemctl` or `launchctl`, by the name that it is run as. It refuses what they refuse."""

import json
import os
import plistlib
import sys
from pathlib import Path


def systemctl(state, arguments):
    units = Path.home() / ".config/systemd/user"
    match arguments:
        case ["--user", "daemon-reload"]:
            state["loaded"] = [path.name for path in units.glob("*.service")]
        case ["--user", "enable", unit] if (units / unit).exists():
            state["enabled"] = sorted({*state["enabled"], unit})
        case ["--user", "restart", unit] if unit in state["loaded"]:
            state["running"] = sorted({*state["running"], unit})
        case ["--user", "disable", "--now", unit] if (units / unit).exists():
            for key in ("enabled", "running"):
                state[key] = [name for name in state[key] if name != unit]
        case ["--user", "is-active", unit] if unit in state["running"]:
            print("active")
        case _:
            sys.exit(f"Refused: {arguments}")


def launchctl(state, arguments):
    domain = f"gui/{os.getuid()}"
    match arguments:
        case ["bootstrap", target, file] if target == domain:
            name = f"{domain}/{plistlib.loads(Path(file).read_bytes())['Label']}"
            if name in state["running"]:
                sys.exit("Bootstrap failed: 5: Input/output error")
            state["running"].append(name)
        case ["bootout", name] if name in state["running"]:
            state["running"].remove(name)
        case ["print", name] if name in state["running"]:
            print(f"{name} = {{\n\tstate = running\n}}")
        case _:
            sys.exit(f"Refused: {arguments}")


if __name__ == "__main__":
    program = Path(sys.argv[0])
    stored = program.with_name("state.json")
    known = json.loads(stored.read_text()) if stored.exists() else {"loaded": [], "enabled": [], "running": []}
    {"systemctl": systemctl, "launchctl": launchctl}[program.name](known, sys.argv[1:])
    stored.write_text(json.dumps(known))
