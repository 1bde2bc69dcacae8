"""Families of classically valid schemas.

A to D stand for formulas, P, Q and S for formulas about one object, and R for a relation.
"""

from typing import NamedTuple


class Family(NamedTuple):
    name: str
    schemas: tuple[str, ...]
    reserved: bool = False


FAMILIES = (
    Family(
        "regrouping",
        (
            "AND(A, B) |- AND(B, A)",
            "AND(A, AND(B, C)) |- AND(AND(A, B), C)",
            "AND(AND(A, B), C) |- AND(C, A)",
            "AND(A, B), AND(C, D) |- AND(D, A)",
            "AND(A, B) |- AND(B, B)",
        ),
    ),
    Family(
        "detachment",
        (
            "IMPL(A, B), IMPL(B, C), A |- C",
            "IMPL(AND(A, B), C), A, B |- OR(C, D)",
            "A, IMPL(A, AND(B, C)), IMPL(C, D) |- AND(D, B)",
            "IMPL(OR(A, B), C), B |- AND(C, B)",
            "IMPL(A, IMPL(B, C)), AND(A, B) |- C",
        ),
    ),
    Family(
        "syllogism",
        (
            "IMPL(A, B), IMPL(B, C) |- IMPL(A, C)",
            "IMPL(A, B), IMPL(A, C) |- IMPL(A, AND(B, C))",
            "IMPL(A, IMPL(B, C)), IMPL(A, B) |- IMPL(A, C)",
            "IMPL(A, B) |- IMPL(AND(C, A), OR(B, D))",
        ),
    ),
    Family(
        "currying",
        (
            "IMPL(AND(A, B), C) |- IMPL(A, IMPL(B, C))",
            "IMPL(A, IMPL(B, C)) |- IMPL(AND(A, B), C)",
            "IMPL(A, IMPL(B, C)) |- IMPL(B, IMPL(A, C))",
            "IMPL(IMPL(A, B), C) |- IMPL(B, C)",
        ),
        reserved=True,
    ),
    Family(
        "weakening",
        (
            "A |- IMPL(B, OR(C, A))",
            "AND(A, B) |- OR(OR(C, B), D)",
            "A |- IMPL(B, IMPL(C, A))",
            "IMPL(OR(A, B), C) |- AND(IMPL(A, C), IMPL(B, C))",
            "A, B |- OR(AND(B, A), C)",
            "A, IMPL(AND(A, A), B) |- OR(B, C)",
        ),
    ),
    Family(
        "cases",
        (
            "OR(A, B) |- OR(B, A)",
            "OR(A, B), IMPL(A, C), IMPL(B, C) |- C",
            "OR(A, B), IMPL(B, A) |- A",
            "OR(AND(A, B), AND(C, A)) |- A",
            "OR(A, OR(B, C)) |- OR(OR(A, B), C)",
        ),
    ),
    Family(
        "dilemma",
        (
            "OR(A, B), IMPL(A, C), IMPL(B, D) |- OR(C, D)",
            "OR(A, B), IMPL(B, C) |- OR(A, C)",
            "OR(IMPL(A, B), IMPL(A, C)), A |- OR(B, C)",
            "OR(NOT(A), NOT(B)), IMPL(C, A), IMPL(C, B) |- NOT(C)",
        ),
        reserved=True,
    ),
    Family(
        "distribution",
        (
            "AND(A, OR(B, C)) |- OR(AND(A, B), AND(A, C))",
            "OR(A, AND(B, C)) |- OR(A, C)",
            "OR(AND(A, B), AND(A, C)) |- AND(A, OR(B, C))",
            "IMPL(A, AND(B, C)) |- AND(IMPL(A, B), IMPL(A, C))",
        ),
    ),
    Family(
        "denial",
        (
            "IMPL(A, B), NOT(B) |- NOT(A)",
            "IMPL(A, B), IMPL(A, NOT(B)) |- NOT(A)",
            "IMPL(A, NOT(B)) |- IMPL(B, NOT(A))",
            "A, NOT(B) |- NOT(IMPL(A, B))",
            "NOT(AND(A, B)), A |- NOT(B)",
        ),
    ),
    Family(
        "explosion",
        (
            "OR(A, B), NOT(A) |- B",
            "NOT(A) |- IMPL(A, B)",
            "AND(A, NOT(A)) |- B",
            "OR(NOT(A), B) |- IMPL(A, B)",
            "IMPL(A, B), A, NOT(B) |- C",
        ),
    ),
    Family(
        "de-morgan",
        (
            "NOT(OR(A, B)) |- AND(NOT(A), NOT(B))",
            "NOT(A), NOT(B) |- NOT(OR(A, B))",
            "OR(NOT(A), NOT(B)) |- NOT(AND(A, B))",
            "NOT(AND(A, B)) |- OR(NOT(A), NOT(B))",
        ),
        reserved=True,
    ),
    Family(
        "double-negation",
        (
            "NOT(NOT(AND(A, B))) |- B",
            "IMPL(A, NOT(NOT(B))), A |- OR(B, C)",
            "NOT(NOT(A)), IMPL(A, B) |- AND(B, A)",
            "IMPL(A, B) |- IMPL(NOT(NOT(A)), B)",
            "AND(A, B) |- NOT(NOT(A))",
        ),
    ),
    Family(
        "reductio",
        (
            "IMPL(NOT(A), NOT(B)), B |- A",
            "NOT(AND(A, NOT(B))) |- IMPL(A, B)",
            "NOT(IMPL(A, B)) |- A",
            "IMPL(IMPL(A, B), A) |- A",
            "NOT(AND(NOT(A), NOT(B))), NOT(A) |- B",
        ),
    ),
    Family(
        "excluded-middle",
        (
            "IMPL(A, B) |- OR(NOT(A), B)",
            "IMPL(A, B), IMPL(NOT(A), B) |- B",
            "IMPL(NOT(A), B) |- OR(A, B)",
            "IMPL(OR(A, NOT(A)), B) |- OR(C, B)",
            "B |- IMPL(C, AND(OR(A, NOT(A)), B))",
        ),
    ),
    Family(
        "two-roads",
        (
            "AND(A, B), IMPL(A, B) |- OR(C, B)",
            "AND(A, B), IMPL(A, C), IMPL(B, C) |- C",
            "AND(A, B) |- OR(AND(A, A), B)",
            "A, B, IMPL(A, AND(B, A)) |- OR(AND(A, B), AND(B, A))",
            "AND(A, B), IMPL(OR(B, A), C) |- C",
        ),
    ),
    Family(
        "instances",
        (
            "FORALL(x, IMPL(P(x), Q(x))), P(a) |- EXISTS(x, Q(x))",
            "FORALL(x, P(x)) |- AND(P(a), P(b))",
            "FORALL(x, IMPL(P(x), Q(x))), NOT(Q(a)) |- NOT(P(a))",
            "AND(P(a), Q(b)) |- EXISTS(x, OR(Q(x), S(x)))",
            "P(a), IMPL(EXISTS(x, P(x)), A) |- OR(A, B)",
        ),
    ),
    Family(
        "universals",
        (
            "FORALL(x, IMPL(P(x), Q(x))), FORALL(x, P(x)) |- FORALL(x, Q(x))",
            "FORALL(x, AND(P(x), Q(x))) |- FORALL(x, Q(x))",
            "FORALL(x, P(x)), FORALL(x, Q(x)) |- FORALL(x, AND(P(x), Q(x)))",
            "FORALL(x, IMPL(P(x), Q(x))), FORALL(x, IMPL(Q(x), S(x))) |- FORALL(x, IMPL(P(x), S(x)))",
            "FORALL(x, P(x)) |- FORALL(x, OR(P(x), Q(x)))",
        ),
    ),
    Family(
        "witnesses",
        (
            "EXISTS(x, AND(P(x), Q(x))) |- EXISTS(x, P(x))",
            "FORALL(x, IMPL(P(x), Q(x))), EXISTS(x, P(x)) |- EXISTS(x, Q(x))",
            "EXISTS(x, P(x)) |- EXISTS(x, OR(Q(x), P(x)))",
            "EXISTS(x, AND(A, P(x))) |- A",
            "EXISTS(x, P(x)), FORALL(x, Q(x)) |- EXISTS(x, AND(P(x), Q(x)))",
        ),
    ),
    Family(
        "scope",
        (
            "FORALL(x, IMPL(A, P(x))) |- IMPL(A, FORALL(x, P(x)))",
            "IMPL(A, FORALL(x, P(x))) |- FORALL(x, IMPL(A, P(x)))",
            "FORALL(x, IMPL(P(x), A)) |- IMPL(EXISTS(x, P(x)), A)",
            "IMPL(EXISTS(x, P(x)), A) |- FORALL(x, IMPL(P(x), A))",
            "EXISTS(x, IMPL(A, P(x))), A |- EXISTS(x, P(x))",
        ),
    ),
    Family(
        "quantifier-negation",
        (
            "NOT(EXISTS(x, P(x))) |- FORALL(x, NOT(P(x)))",
            "FORALL(x, NOT(P(x))) |- NOT(EXISTS(x, P(x)))",
            "EXISTS(x, NOT(P(x))) |- NOT(FORALL(x, P(x)))",
            "NOT(EXISTS(x, NOT(P(x)))) |- FORALL(x, P(x))",
            "NOT(FORALL(x, P(x))) |- EXISTS(x, NOT(P(x)))",
        ),
    ),
    Family(
        "quantified-cases",
        (
            "OR(FORALL(x, P(x)), FORALL(x, Q(x))) |- FORALL(x, OR(P(x), Q(x)))",
            "EXISTS(x, OR(P(x), Q(x))) |- OR(EXISTS(x, P(x)), EXISTS(x, Q(x)))",
            "FORALL(x, OR(P(x), Q(x))), NOT(P(a)) |- Q(a)",
            "OR(P(a), P(b)) |- EXISTS(x, P(x))",
        ),
        reserved=True,
    ),
    Family(
        "relations",
        (
            "FORALL(x, FORALL(y, R(x, y))) |- FORALL(x, R(x, x))",
            "FORALL(x, R(x, x)) |- FORALL(x, EXISTS(y, R(x, y)))",
            "FORALL(x, FORALL(y, IMPL(R(x, y), R(y, x)))), R(a, b) |- EXISTS(x, R(x, a))",
            "AND(R(a, b), A) |- EXISTS(x, EXISTS(y, R(y, x)))",
            "FORALL(x, IMPL(P(x), R(x, a))), P(b) |- EXISTS(x, R(b, x))",
        ),
    ),
    Family(
        "quantifier-order",
        (
            "EXISTS(x, FORALL(y, R(x, y))) |- FORALL(y, EXISTS(x, R(x, y)))",
            "FORALL(x, FORALL(y, R(x, y))) |- FORALL(y, FORALL(x, R(x, y)))",
            "EXISTS(x, EXISTS(y, R(x, y))) |- EXISTS(y, EXISTS(x, R(x, y)))",
            "EXISTS(x, FORALL(y, R(x, y))) |- EXISTS(x, R(x, x))",
        ),
        reserved=True,
    ),
    Family(
        "equivalence",
        (
            "AND(IMPL(A, B), IMPL(B, A)), B |- OR(A, C)",
            "AND(IMPL(A, B), IMPL(B, A)), NOT(A) |- NOT(B)",
            "A, B |- AND(IMPL(A, B), IMPL(B, A))",
            "AND(IMPL(A, B), IMPL(B, C)) |- IMPL(AND(A, D), C)",
        ),
        reserved=True,
    ),
)
