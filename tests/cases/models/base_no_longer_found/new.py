from pydantic import BaseModel
from far import Base


class Note(BaseModel):
    text: str


class Doc(Base):
    size: int
