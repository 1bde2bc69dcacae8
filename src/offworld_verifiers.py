"""The taskset `offworld-verifiers`. verifiers finds a taskset only as a module at the top level."""

from offworld.adapters.verifiers import OffworldEnv, OffworldHarness, OffworldTaskset, load_environment

__all__ = ["OffworldEnv", "OffworldHarness", "OffworldTaskset", "load_environment"]
