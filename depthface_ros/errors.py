"""Errors whose message is written for the user, and is shown without a traceback."""


class DepthfaceError(Exception):
    """Something that the user can put right."""


class ConfigError(DepthfaceError, ValueError):
    """A parameter, plugin name or option is wrong."""


class ModelError(DepthfaceError):
    """A model file is missing, damaged or of the wrong kind."""


class FrameError(DepthfaceError, ValueError):
    """One image or calibration is malformed."""


class RecordingError(DepthfaceError):
    """A bag, folder or label file cannot be read."""


class OutputError(DepthfaceError):
    """An output cannot be written, as on a full disk."""
