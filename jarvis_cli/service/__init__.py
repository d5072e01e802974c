"""`jarvis service`: having the system start `jarvis watch` at login."""
