"""From a typed query to ranked passages."""
