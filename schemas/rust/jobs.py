"""The twin of `jobs.rs`, for the service that adds jobs."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class Job(BaseModel):
    """One piece of work."""

    name: str
    state: Literal["queued", "in_progress", "done"] = "queued"
    note: str | None = None
    attempts: Annotated[int, Field(ge=0, le=255)] = 0
