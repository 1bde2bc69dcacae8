"""Changing a policy."""

from offworld.worlds.castle.actions.checks import Refusal
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.moves import SETTINGS, SetPolicy
from offworld.worlds.castle.state import State


def set_policy(state: State, colony: Colony, action: SetPolicy) -> str:
    policy, value = action.policy, action.value
    if value not in SETTINGS[policy]:
        raise Refusal("bad_value", f"{policy} is one of: {', '.join(SETTINGS[policy])}")
    if colony.policies[policy] == value:
        raise Refusal("no_change", f"{policy} is already {value}")
    if state.turn < colony.policies_free_on[policy]:
        raise Refusal("too_soon", f"{policy} can change again on turn {colony.policies_free_on[policy]}")
    colony.policies[policy] = value
    colony.policies_free_on[policy] = state.turn + state.rules.policy_turns
    return "set"
