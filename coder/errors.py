"""Errors that a user can mend."""

from coder.bayes.user_error import Offer, Place, UserError, at

__all__ = ["ConflictError", "Offer", "Place", "UserError", "at"]


class ConflictError(UserError):
    """A file changed after it was read, so saving would overwrite someone's edit."""
