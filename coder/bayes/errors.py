"""The root of every error that a user can mend. It lives here because the statistics import nothing else."""


class UserError(ValueError):
    """Bad input. The message names the place, the cause and the remedy, and is shown as it is."""
