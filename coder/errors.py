"""Errors that a user can mend."""

from coder.bayes.errors import UserError

__all__ = ["ConflictError", "UserError"]


class ConflictError(UserError):
    """A file changed after it was read, so saving would overwrite someone's edit."""
