"""What leaves Offworld for other tools: training tasks, chats and scores. `docs/export.md` describes them."""

from offworld.export.grading import explain, grade

__all__ = ["explain", "grade"]
