from pydantic import BaseModel


class Note(BaseModel):
    text: str


class Doc(BaseModel):
    size: int
