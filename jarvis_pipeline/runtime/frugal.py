"""`python -m jarvis_pipeline.runtime.frugal MODULE ARGUMENTS…` runs a program of Dagster's, with cheaper idling."""

import runpy
import sys

from jarvis_pipeline.runtime import dagster_compat

if __name__ == "__main__":
    dagster_compat.start_programs_through("jarvis_pipeline.runtime.frugal")
    dagster_compat.poll_code_servers_rarely()
    dagster_compat.reuse_instance_connections()
    dagster_compat.reuse_migrations()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
