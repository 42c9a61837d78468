"""What the runtime refuses or cannot do. Each message is complete, and fit to show as it is."""


class ServiceError(Exception):
    """The base of all of them."""


class BadSetting(ServiceError):
    """An environment variable has a value that cannot be used."""


class StoreError(ServiceError):
    """The database or a file beside it cannot be read or written."""


class Interrupted(StoreError):
    """The database server is out of reach, or broke a deadlock. Nothing has changed, and trying again may work."""


class Outdated(StoreError):
    """A newer release has upgraded the database, so this one may not write to it."""


class NotFound(ServiceError):
    """No job, runbook or asset answers to that id or name."""


class Refused(ServiceError):
    """The request does not fit the present state of the job or asset. Nothing has changed."""


class Conflict(Refused):
    """Someone else came first: the name is taken, or what was read has changed since."""


class Unreadable(ServiceError):
    """Stored data is missing or damaged, or was encrypted with a key that is not here."""


class NotOwner(ServiceError):
    """The attempt's fencing token is stale: the job has passed to someone else."""
