from pydantic import BaseModel


class Doc(BaseModel, extra="allow"):
    size: int
