from pydantic import BaseModel


class Doc(BaseModel, extra="forbid"):
    size: int
