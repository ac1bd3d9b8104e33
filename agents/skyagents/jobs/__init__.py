"""Independent jobs, run through joblib on this machine's cores or on a Dask cluster."""

from skyagents.jobs.running import Job, Tell, Workers

__all__ = ["Job", "Tell", "Workers"]
