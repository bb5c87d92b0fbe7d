"""Patterns, which every output but C++ can hold."""

from pydantic import BaseModel, Field


class Document(BaseModel):
    word: str = Field("a", pattern=r"^\w{1,2}$")
    digit: str | None = Field(None, pattern=r"\d")
