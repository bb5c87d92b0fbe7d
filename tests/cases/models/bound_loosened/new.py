from pydantic import BaseModel, Field


class Doc(BaseModel):
    count: int = Field(le=9)
